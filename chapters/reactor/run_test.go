package reactor_test

import (
	"math"
	"testing"
	"time"

	"example.com/looptolog/chapters/reactor"
	"example.com/looptolog/chapters/reactor/lab"
	"example.com/looptolog/internal/expect"
	"example.com/looptolog/internal/scenario/scenariotest"
)

func TestScenarios(t *testing.T) {
	expect.Sweep(t)
	scenariotest.Golden(t, "testdata", lab.Play)
}

func TestTimeout(t *testing.T) {
	nothing := func() {}
	hold := func(l *reactor.Loop) { l.NewAsync("a", nil) }
	var clock *reactor.Virtual
	for _, c := range []struct {
		with  string
		setUp func(*reactor.Loop)
		want  time.Duration
	}{
		{"only an async", func(*reactor.Loop) {}, reactor.Forever},
		{"a timer", func(l *reactor.Loop) { l.NewTimer("t").Start(7*ms, 0, nothing) }, 7 * ms},
		{"an unreferenced timer", func(l *reactor.Loop) {
			timer := l.NewTimer("t")
			timer.Start(7*ms, 0, nothing)
			timer.Unref()
		}, 7 * ms},
		{"an overdue timer", func(l *reactor.Loop) {
			l.NewTimer("t").Start(7*ms, 0, nothing)
			clock.Advance(9 * ms)
			l.UpdateTime()
		}, 0},
		{"a very distant timer", func(l *reactor.Loop) { l.NewTimer("t").Start(math.MaxInt64, 0, nothing) }, math.MaxInt32 * ms},
		{"a stop", (*reactor.Loop).Stop, 0},
		{"nothing referenced", func(l *reactor.Loop) { l.Handles()[0].Unref() }, 0},
		{"only a request", func(l *reactor.Loop) { l.Handles()[0].Unref(); l.Begin("r") }, reactor.Forever},
		{"a deferred call", func(l *reactor.Loop) { l.NewDeferred("d", nothing).Queue() }, 0},
		{"a closing handle", func(l *reactor.Loop) { l.NewTimer("t").Close(nil) }, 0},
		{"a check watcher", func(l *reactor.Loop) { l.NewWatcher(reactor.Check, "c").Start(nothing) }, reactor.Forever},
		{"an unreferenced idle watcher", func(l *reactor.Loop) {
			idle := l.NewWatcher(reactor.Idle, "i")
			idle.Start(nothing)
			idle.Unref()
		}, 0},
	} {
		clock = new(reactor.Virtual)
		loop := reactor.New(clock, clock)
		hold(loop)
		c.setUp(loop)
		if got := loop.Timeout(); got != c.want {
			t.Errorf("with %s the timeout is %v, want %v", c.with, got, c.want)
		}
	}
}

// busyPoller has I/O to dispatch after every wait.
type busyPoller struct {
	reactor.Virtual
	dispatch func()
}

func (p *busyPoller) Dispatch() { p.dispatch() }

func TestIOCallbacksSeeTheTimeAfterTheWait(t *testing.T) {
	var j journal
	poller := new(busyPoller)
	loop := reactor.New(poller, poller)
	poller.dispatch = func() { j.add("io@", loop.Now()) }
	loop.NewWatcher(reactor.Check, "c").Start(j.note("check"))
	loop.NewTimer("t").Start(5*ms, 0, j.note("timer"))
	loop.Run(reactor.Once)
	j.expect(t, "io@5ms check timer", "the clock is read between the wait and the dispatch")
}

func TestNowMovesOnlyWhenUpdated(t *testing.T) {
	loop, clock := newLoop()
	clock.Advance(3 * ms)
	before := loop.Now()
	loop.UpdateTime()
	if before != 0 || loop.Now() != 3*ms {
		t.Errorf("Now was %v and then %v, want 0s and then 3ms", before, loop.Now())
	}
}

func TestRunCannotBeEnteredTwice(t *testing.T) {
	loop, _ := newLoop()
	loop.Post(func() { loop.Run(reactor.NoWait) })
	expect.Panic(t, "Run called from a callback", func() { loop.Run(reactor.Default) })
	expect.Panic(t, "after one panicked", func() { loop.Run(reactor.Default) })
}

func TestStartingAWatcher(t *testing.T) {
	var j journal
	loop, _ := newLoop()
	w := loop.NewWatcher(reactor.Prepare, "p")
	expectErr(t, "Start(nil)", w.Start(nil), reactor.ErrNoCallback)
	expectErr(t, "Start", w.Start(j.note("first")), nil)
	expectErr(t, "a second Start", w.Start(j.note("second")), nil)
	loop.Run(reactor.NoWait)
	j.expect(t, "first", "an active watcher keeps its callback")
	expect.Panic(t, "Idle, Prepare or Check", func() { loop.NewWatcher(reactor.Poll, "w") })
}
