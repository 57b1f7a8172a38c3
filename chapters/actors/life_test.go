package actors_test

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"example.com/looptolog/chapters/actors"
	"example.com/looptolog/chapters/handles"
	"example.com/looptolog/internal/expect"
)

func TestMailWaitsForInit(t *testing.T) {
	inBubble(t, actors.Config{}, func(t *testing.T, r *rig) {
		handled := 0
		r.spawn(&puppet{
			init: func(self *actors.Service) error {
				self.Send(self.Address(), nil)
				pass(time.Second)
				equal(t, "the number handled during Init", handled, 0)
				return nil
			},
			handle: func(*actors.Service, actors.Message) { handled++ },
		})
		synctest.Wait()
		equal(t, "the number handled after it", handled, 1)
	})
}

func TestAFailedInitLeavesNothing(t *testing.T) {
	failure := errors.New("no")
	for want, fail := range map[error]func(*actors.Service) error{
		failure:          func(*actors.Service) error { return failure },
		actors.ErrPanic:  func(*actors.Service) error { panic("oops") },
		actors.ErrExited: func(s *actors.Service) error { s.Exit(); return nil },
	} {
		inBubble(t, actors.Config{}, func(t *testing.T, r *rig) {
			var got endings
			released := 0
			_, err := r.try(&puppet{release: func() { released++ }, init: func(self *actors.Service) error {
				r.Name(self.Address(), "early")
				r.Call(self.Address(), nil, actors.Forever, got.then)
				return fail(self)
			}})
			is(t, "Spawn", err, want)
			synctest.Wait()
			got.once(t, actors.ErrExited)
			_, named := r.Find("early")
			equal(t, "whether the name or address remains", named || len(r.List()) > 0, false)
			equal(t, "the number of releases", released, 1)
		})
	}
}

func TestBadModulesAndSettingsAreExplained(t *testing.T) {
	r := start(t, actors.Config{Modules: map[string]actors.Module{
		"nil":    func() actors.Actor { return nil },
		"panics": func() actors.Actor { panic("oops") },
	}})
	for module, want := range map[string]string{"nil": "created nil", "panics": "oops", "nosuch": `"puppet"`} {
		if _, err := r.Spawn(module, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("spawning %q gave %v, want an error with %s", module, err, want)
		}
	}
	expect.Panic(t, "negative", func() { actors.New(actors.Config{Mailbox: -1}) })
	expect.Panic(t, "needs a loop", func() { actors.NewManual(actors.Config{}, nil) })
}

func TestCloseWaitsForASpawnAtAnyStage(t *testing.T) {
	for _, stage := range []string{"create", "init"} {
		synctest.Test(t, func(t *testing.T) {
			gate, released := make(chan struct{}), 0
			pause := func(at string) {
				if at == stage {
					<-gate
				}
			}
			r := start(t, actors.Config{Modules: map[string]actors.Module{"slow": func() actors.Actor {
				pause("create")
				return &puppet{init: func(*actors.Service) error { pause("init"); return nil }, release: func() { released++ }}
			}}})
			go func() {
				_, err := r.Spawn("slow", nil)
				is(t, "a Spawn closed during "+stage, err, actors.ErrClosed)
			}()
			synctest.Wait()
			r.Close()
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			is(t, "Wait during "+stage, r.Wait(ctx), context.DeadlineExceeded)
			close(gate)
			r.finish()
			equal(t, "the number of releases", released, 1)
			_, err := r.Spawn("slow", nil)
			is(t, "a later Spawn", err, actors.ErrClosed)
		})
	}
}

func TestAKilledServiceRunsNoMoreAndOutlivesItsUsers(t *testing.T) {
	for last := range 2 {
		inBubble(t, actors.Config{Weights: []int{0, 0}}, func(t *testing.T, r *rig) {
			gates := []chan struct{}{make(chan struct{}), make(chan struct{})}
			var handled, released atomic.Int32
			to, _ := r.spawn(&puppet{
				init: func(self *actors.Service) error { // so that they are one batch
					for range 5 {
						self.Send(self.Address(), nil)
					}
					return nil
				},
				handle:  func(*actors.Service, actors.Message) { handled.Add(1); <-gates[0] },
				signal:  func(int) { <-gates[1] },
				release: func() { released.Add(1); panic("oops") },
			})
			go r.Signal(to, 1)
			synctest.Wait()
			r.Kill(to)
			close(gates[1-last])
			synctest.Wait()
			equal(t, "the number of releases while the actor is in use", released.Load(), 0)
			close(gates[last])
			synctest.Wait()
			equal(t, "the number of releases", released.Load(), 1)
			equal(t, "the number handled", handled.Load(), 1)
			if w := r.warned(actors.ErrDropped); len(w) != 1 || !strings.Contains(w[0].Err.Error(), "4 unread") {
				t.Errorf("the warnings are %v, want one of 4 unread messages", w)
			}
			is(t, "a signal to the dead", r.Signal(to, 1), actors.ErrMissing)
		})
	}
}

func TestACrashCostsOneMessage(t *testing.T) {
	for _, crash := range []func(){func() { panic("oops") }, runtime.Goexit} {
		inBubble(t, actors.Config{Weights: []int{0}}, func(t *testing.T, r *rig) {
			handled := 0
			to, self := r.serve(func(*actors.Service, actors.Message) { handled++; crash() })
			self.After(0, func() { crash() }) // before, among or after the five
			for range 5 {
				r.Send(to, nil)
			}
			pass(time.Second)
			equal(t, "the number handled", handled, 5)
			warnings := r.warned(actors.ErrPanic)
			equal(t, "the number of warnings", len(warnings), 6)
			for _, w := range warnings {
				if w.Service != to || !strings.Contains(w.Stack, "life_test.go") {
					t.Errorf("a warning lacks the service or its stack: %v", w)
				}
			}
		})
	}
}

func TestTheMonitorRestsUntilAWorkerWakes(t *testing.T) {
	inBubble(t, actors.Config{Modules: map[string]actors.Module{}}, func(t *testing.T, r *rig) {
		to, _ := r.serve(hang)
		pass(time.Minute)
		naps := r.Naps()
		pass(time.Second)
		equal(t, "the monitor's naps, after another idle second,", r.Naps(), naps)
		r.Send(to, nil)
		pass(10 * time.Second)
		if len(r.warned(actors.ErrStuck)) == 0 {
			t.Error("a handler has hung for two periods, and the monitor has slept on")
		}
	})
}

func TestAStuckHandlerIsReportedAndASignalFreesOnlyIt(t *testing.T) {
	inBubble(t, actors.Config{Weights: []int{-1}, Modules: map[string]actors.Module{}}, func(t *testing.T, r *rig) {
		var causes []error
		idle, _ := r.spawn(&puppet{signal: func(int) { panic("oops") }})
		to, _ := r.serve(func(self *actors.Service, msg actors.Message) {
			if msg.Body == "hang" {
				hang(self, msg)
			}
			causes = append(causes, context.Cause(self.Context()))
		})
		r.Send(to, "hang")
		r.Send(to, "next")
		pass(11 * time.Second)
		if w := r.warned(actors.ErrStuck); len(w) != 1 || w[0].Service != to {
			t.Errorf("the warnings are %v, want one about %v", w, to)
		}
		stat, _ := r.Stat(to)
		equal(t, "its Stat", stat, actors.Stat{Address: to, Module: "puppet", Waiting: 1, Handled: 1, Busy: true})
		is(t, "a Signal that panics", r.Signal(idle, actors.Interrupt), actors.ErrPanic)
		r.Signal(to, 1)
		synctest.Wait()
		equal(t, "the number that other signals freed", len(causes), 0)
		r.Signal(to, actors.Interrupt)
		synctest.Wait()
		if want := []error{actors.ErrInterrupted, nil}; !slices.Equal(causes, want) {
			t.Errorf("the two messages' contexts ended with %v, want %v", causes, want)
		}
	})
}

func TestKillCancelsTheMessageInHand(t *testing.T) {
	inBubble(t, actors.Config{}, func(t *testing.T, r *rig) {
		var cause error
		to, _ := r.serve(func(self *actors.Service, msg actors.Message) {
			hang(self, msg)
			cause = context.Cause(self.Context())
		})
		r.Send(to, nil)
		synctest.Wait()
		r.Kill(to)
		synctest.Wait()
		is(t, "the handler's context", cause, actors.ErrKilled)
	})
}

func TestAStuckInitIsCancelledAsAHandlerIs(t *testing.T) {
	for want, cancel := range map[error]func(*rig, actors.Address){
		actors.ErrInterrupted: func(r *rig, to actors.Address) { r.Signal(to, actors.Interrupt) },
		actors.ErrKilled:      func(r *rig, to actors.Address) { r.Kill(to) },
		actors.ErrClosed:      func(r *rig, _ actors.Address) { r.Close() },
	} {
		inBubble(t, actors.Config{}, func(t *testing.T, r *rig) {
			var got endings
			go func() {
				got.then(r.try(&puppet{init: func(self *actors.Service) error {
					hang(self, actors.Message{})
					return context.Cause(self.Context())
				}}))
			}()
			synctest.Wait()
			cancel(r, r.List()[0])
			synctest.Wait()
			got.once(t, want)
		})
	}
}

func TestNamesGoWithTheirService(t *testing.T) {
	r := start(t, actors.Config{})
	a, _ := r.serve(nil)
	b, _ := r.serve(nil)
	is(t, "Name", r.Name(a, "x"), nil)
	is(t, "a second Name", r.Name(b, "x"), handles.ErrTaken)
	r.Kill(a)
	is(t, "naming the dead", r.Name(a, "y"), actors.ErrMissing)
	is(t, "taking the name over", r.Name(b, "x"), nil)
	found, _ := r.Find("x")
	equal(t, "its owner", found, b)
}

func TestSpawnsCallsKillsAndCloseAllRace(t *testing.T) {
	for round := range 30 {
		var actorsLeft, callsLeft atomic.Int64
		ended := func(any, error) { callsLeft.Add(-1) }
		r := start(t, actors.Config{Mailbox: 4, Modules: map[string]actors.Module{"racer": func() actors.Actor {
			actorsLeft.Add(1)
			return &puppet{release: func() { actorsLeft.Add(-1) }, handle: func(self *actors.Service, msg actors.Message) {
				if _, err := self.Call(self.Address()-1, nil, time.Microsecond, ended); err == nil {
					callsLeft.Add(1)
				}
				go msg.Reply(nil, nil)
			}}
		}}})
		var all sync.WaitGroup
		for g := range 4 {
			all.Go(func() {
				for i := range 50 {
					to, _ := r.Spawn("racer", nil)
					if r.Call(to, nil, time.Hour, ended) == nil {
						callsLeft.Add(1)
					}
					r.Signal(to-1, actors.Interrupt)
					if r.Kill(to - 3); g == 0 && i == round {
						r.Close()
					}
				}
			})
		}
		all.Wait()
		r.finish()
		equal(t, "the number of actors never released", actorsLeft.Load(), 0)
		equal(t, "calls begun less calls ended", callsLeft.Load(), 0)
	}
}
