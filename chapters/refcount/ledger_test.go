package refcount_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"go.uber.org/goleak"

	"example.com/looptolog/chapters/reactor"
	"example.com/looptolog/chapters/refcount"
	"example.com/looptolog/chapters/refcount/lab"
	"example.com/looptolog/internal/expect"
	"example.com/looptolog/internal/scenario/scenariotest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestScenarios(t *testing.T) {
	scenariotest.Golden(t, "testdata", lab.Play)
}

func TestAHoldStepByStep(t *testing.T) {
	var ledger refcount.Ledger
	h := ledger.NewHold()
	story := "a new handle"
	for _, step := range []struct {
		what             string
		do               func()
		expecting, alive bool
	}{
		{"started", func() { h.SetActive(true) }, true, true},
		{"started again", func() { h.SetActive(true) }, true, true},
		{"stopped", func() { h.SetActive(false) }, false, false},
		{"stopped again", func() { h.SetActive(false) }, false, false},
		{"started", func() { h.SetActive(true) }, true, true},
		{"unreferenced", func() { h.SetReferenced(false) }, false, false},
		{"told to close", h.BeginClose, false, true},
		{"referenced", func() { h.SetReferenced(true) }, false, true},
		{"unreferenced", func() { h.SetReferenced(false) }, false, true},
		{"closed", h.FinishClose, false, false},
	} {
		step.do()
		story += ", " + step.what
		if e, a := ledger.Expecting(), ledger.Alive(); e != step.expecting || a != step.alive {
			t.Fatalf("with %s:\nExpecting is %v and Alive is %v, want %v and %v", story, e, a, step.expecting, step.alive)
		}
	}
}

func TestRequestsOfOneNameAddUp(t *testing.T) {
	var ledger refcount.Ledger
	open := []*refcount.Request{ledger.Begin("write"), ledger.Begin("write")}
	for ended, want := range []string{"request write: unfinished (x2)", "request write: unfinished", "nothing holds the loop"} {
		if got := ledger.Report().String(); got != want || ledger.Alive() != (ended < 2) {
			t.Fatalf("with %d of 2 requests ended, Alive is %v and the report %q; want %v and %q", ended, ledger.Alive(), got, ended < 2, want)
		}
		if ended < 2 {
			open[ended].End()
		}
	}
}

func TestASecondEndTakesNobodyElsesRequest(t *testing.T) {
	var ledger refcount.Ledger
	ledger.Begin("write")
	careless := ledger.Begin("write")
	careless.End()
	expect.Panic(t, "request write ended twice", careless.End)
	if !ledger.Alive() {
		t.Error("ending one request twice ended another of the same name")
	}
}

// A modelHandle keeps, beside a hold, what the test has done to it.
type modelHandle struct {
	hold                                refcount.Hold
	active, referenced, closing, closed bool
}

func TestTheCountsAgreeWithACensus(t *testing.T) {
	for seed := range expect.Rounds(uint64(200)) {
		r := rand.New(rand.NewPCG(seed, 0))
		var ledger refcount.Ledger
		var requests []*refcount.Request
		handles := make([]modelHandle, 3)
		for i := range handles {
			handles[i] = modelHandle{hold: ledger.NewHold(), referenced: true}
		}
		for step := range 60 {
			h, on := &handles[r.IntN(len(handles))], r.IntN(2) == 0
			switch op := r.IntN(16); {
			case op < 5:
				h.active = on
				h.hold.SetActive(on)
			case op < 10:
				h.referenced = on
				h.hold.SetReferenced(on)
			case op == 10:
				h.closing = true
				h.hold.BeginClose()
			case op == 11:
				requests = append(requests, ledger.Begin(fmt.Sprint(on)))
			case len(requests) > 0:
				requests[0].End()
				requests = requests[1:]
			case h.closing && !h.closed:
				h.closed = true
				h.hold.FinishClose()
			}

			expecting, closing := len(requests) > 0, false
			report := ledger.Report()
			for i := range handles {
				h := &handles[i]
				expecting = expecting || h.active && h.referenced && !h.closing
				closing = closing || h.closing && !h.closed
				report.AddHold("h", &h.hold)
				if h.hold.Active() != h.active || h.hold.Referenced() != h.referenced || h.hold.Closing() != h.closing || h.hold.Closed() != h.closed {
					t.Fatalf("seed %d, step %d: a hold disagrees with what was done to it: %+v", seed, step, h)
				}
			}
			got := [3]bool{ledger.Expecting(), ledger.Alive(), len(report) > 0}
			if want := [3]bool{expecting, expecting || closing, expecting || closing}; got != want {
				t.Fatalf("seed %d, step %d: expecting, alive and reported are %v, want %v", seed, step, got, want)
			}
		}
	}
}

func TestHoldersNamesEveryReasonToLive(t *testing.T) {
	loop := newLoop()
	if got, want := loop.Holders().String(), "nothing holds the loop"; got != want {
		t.Errorf("an empty loop reports %q, want %q", got, want)
	}
	loop.NewAsync("wanted", nil)
	loop.NewAsync("unwanted", nil).Unref()
	leaving := loop.NewTimer("leaving")
	leaving.Unref()
	leaving.Close(nil)
	loop.NewDeferred("written", func() {}).Queue()
	loop.Post(func() {})
	loop.Post(func() {})
	loop.Begin("read")
	scenariotest.Compare(t, loop.Holders().String(), `async wanted: active and referenced
timer leaving: closing
deferred written: unfinished
posted function: unfinished (x2)
request read: unfinished`)

	loop.Run(reactor.NoWait)
	scenariotest.Compare(t, loop.Holders().String(), "async wanted: active and referenced\nrequest read: unfinished")
}

func TestAWatchdogSeesTheTimersThatAreDueWithIt(t *testing.T) {
	loop := newLoop()
	var report refcount.Report
	stopped := loop.NewTimer("stopped")
	loop.NewTimer("watchdog").Start(time.Second, 0, func() {
		stopped.Stop()
		report = loop.Holders()
	})
	loop.NewTimer("once").Start(time.Second, 0, func() {})
	loop.NewTimer("repeating").Start(time.Second, time.Second, func() {})
	stopped.Start(time.Second, 0, func() {})
	loop.Run(reactor.Once)
	scenariotest.Compare(t, report.String(), "timer once: unfinished\ntimer repeating: unfinished")
}

func TestMisuseIsLoud(t *testing.T) {
	var ledger refcount.Ledger
	for want, misuse := range map[string]func(){
		"request r ended twice": func() { r := ledger.Begin("r"); r.End(); r.End() },
		"needs one BeginClose":  func() { h := ledger.NewHold(); h.FinishClose() },
		"FinishClose needs one": func() { h := ledger.NewHold(); h.BeginClose(); h.FinishClose(); h.FinishClose() },
		"a nil destructor":      func() { refcount.NewCount(nil) },
	} {
		expect.Panic(t, want, misuse)
		if ledger.Alive() {
			t.Errorf("after the panic %q, the ledger is out of balance", want)
		}
	}
}
