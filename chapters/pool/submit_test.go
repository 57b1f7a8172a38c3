package pool_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"example.com/looptolog/chapters/pool"
	"example.com/looptolog/internal/expect"
)

func TestMisuseIsRefused(t *testing.T) {
	expect.Panic(t, "at least 1 worker", func() { pool.New(pool.Config{}) })
	expect.Panic(t, "a queue of at least 0", func() { pool.New(pool.Config{Workers: 1, Queue: -1}) })
	eachForm(t, pool.Config{Workers: 1}, func(t *testing.T, r *rig, f form) {
		is(t, "a nil function", f.submit(r, nil), pool.ErrNoFunc)
		_, err := pool.Call[int](background, r.Pool, nil)
		is(t, "Call of nil", err, pool.ErrNoFunc)
		r.Drain(background)
		is(t, "a closed pool", f.submit(r, r.forbidden), pool.ErrClosed)
	})
}

func TestOneWorkerRunsTasksInOrder(t *testing.T) {
	eachForm(t, pool.Config{Workers: 1, Queue: 100}, func(t *testing.T, r *rig, f form) {
		var ran []int
		for i := range 100 {
			f.submit(r, func(context.Context) error { ran = append(ran, i); return nil })
		}
		if r.Drain(background); len(ran) != 100 || !slices.IsSorted(ran) {
			t.Errorf("the tasks ran as %v, want 0 to 99", ran)
		}
	})
}

func TestRacingSubmittersCannotExceedTheBounds(t *testing.T) {
	eachForm(t, pool.Config{Workers: 3, Queue: 2}, func(t *testing.T, r *rig, f form) {
		var accepted, began atomic.Int64
		for range 50 {
			go func() {
				err := f.submit(r, func(ctx context.Context) error { began.Add(1); return r.held(ctx) })
				if err == nil {
					accepted.Add(1)
				} else if f.waits || err != pool.ErrFull {
					t.Errorf("a submitter got %v", err)
				}
			}()
		}
		synctest.Wait()
		if want := (pool.Counts{Accepted: 5, Queued: 2, Running: 3}); began.Load() != 3 || accepted.Load() != 5 || r.Counts() != want {
			t.Errorf("%d began and %d were accepted, with counts %+v; want %+v", began.Load(), accepted.Load(), r.Counts(), want)
		}
		r.open()
		if synctest.Wait(); f.waits && began.Load() != 50 {
			t.Errorf("only %d of 50 tasks ran: a submitter was not woken", began.Load())
		}
	})
}

func TestABurstWakesEveryIdleWorker(t *testing.T) {
	withPool(t, pool.Config{Workers: 8}, func(t *testing.T, r *rig) {
		synctest.Wait() // all are asleep
		if r.hold(8); r.Counts().Running != 8 {
			t.Errorf("the counts are %+v with 8 workers; one that takes a task should wake the next", r.Counts())
		}
	})
}

func TestASlowTaskStrandsNoOther(t *testing.T) {
	withPool(t, pool.Config{Workers: 2, Queue: 20}, func(t *testing.T, r *rig) {
		r.Go(r.held)
		for range 20 {
			r.Go(nothing)
		}
		if synctest.Wait(); r.Counts().Succeeded != 20 {
			t.Errorf("the counts are %+v; the free worker should have run all 20", r.Counts())
		}
	})
}

// However a place comes free, whoever is waiting must get it.
func TestEveryFreedPlaceWakesASubmitter(t *testing.T) {
	for name, end := range map[string]work{
		"success": nothing,
		"error":   func(context.Context) error { return errBroken },
		"panic":   func(context.Context) error { panic("oh") },
		"Goexit":  func(context.Context) error { runtime.Goexit(); return nil },
	} {
		t.Run(name, func(t *testing.T) {
			eachForm(t, pool.Config{Workers: 1}, func(t *testing.T, r *rig, f form) {
				f.submit(r, func(ctx context.Context) error { r.held(ctx); return end(ctx) })
				next := start(func() error { return r.Go(nothing) })
				waiting(t, "Go on a full pool", next)
				r.open()
				returned(t, "Go", next, nil)
			})
		})
	}
}

// A quietContext has ended, once told to, without anyone having been woken:
// the moment between a context's cancellation and its callbacks.
type quietContext struct {
	context.Context
	ended atomic.Bool
}

func (c *quietContext) Err() error {
	if c.ended.Load() {
		return context.Canceled
	}
	return nil
}

func TestASubmitterThatGivesUpPassesItsWakeUpOn(t *testing.T) {
	withPool(t, pool.Config{Workers: 1}, func(t *testing.T, r *rig) {
		r.hold(1)
		ctx := &quietContext{Context: background}
		first := start(func() error { _, err := r.Submit(ctx, pool.Task{Run: r.forbidden}); return err })
		second := start(func() error { return r.Go(nothing) })
		ctx.ended.Store(true)
		r.open()
		returned(t, "the first submitter", first, context.Canceled)
		returned(t, "the second submitter", second, nil)
	})
}

func TestASleepingSubmitterIsWokenWhenItsContextEnds(t *testing.T) {
	withPool(t, pool.Config{Workers: 1}, func(t *testing.T, r *rig) {
		r.hold(1)
		ctx, cancel := context.WithCancel(background)
		waiting := start(func() error { _, err := r.Submit(ctx, pool.Task{Run: r.forbidden}); return err })
		cancel()
		returned(t, "Submit, whose context ended while the pool was full,", waiting, context.Canceled)
	})
}

func TestATaskCanSubmitToItsOwnFullPool(t *testing.T) {
	withPool(t, pool.Config{Workers: 1}, func(t *testing.T, r *rig) {
		r.Go(func(ctx context.Context) error {
			_, err := r.TrySubmit(ctx, pool.Task{Run: r.forbidden})
			is(t, "TrySubmit", err, pool.ErrFull)
			ctx, cancel := context.WithTimeout(ctx, time.Second)
			defer cancel()
			_, err = r.Submit(ctx, pool.Task{Run: r.forbidden})
			return err
		})
		time.Sleep(time.Second) // on the bubble's clock
		r.wantHeard(context.DeadlineExceeded)
	})
}

func TestThePlaceIsFreeBeforeDoneIsCalled(t *testing.T) {
	withPool(t, pool.Config{Workers: 1}, func(t *testing.T, r *rig) {
		r.Submit(background, pool.Task{Run: nothing, Done: func(error) {
			_, err := r.TrySubmit(background, pool.Task{Run: nothing})
			is(t, "TrySubmit from Done", err, nil)
		}})
		synctest.Wait()
	})
	withPool(t, pool.Config{Workers: 1}, func(t *testing.T, r *rig) {
		ctx, cancel := context.WithCancel(background)
		r.Submit(ctx, pool.Task{Run: heed, Done: func(error) { <-r.gate }})
		next := start(func() error { return r.Go(nothing) })
		cancel()
		returned(t, "a submitter, while a slow Done runs,", next, nil)
	})
}

func TestCancellingAQueuedJobFreesItsPlace(t *testing.T) {
	for _, byContext := range []bool{false, true} {
		withPool(t, pool.Config{Workers: 1, Queue: 1}, func(t *testing.T, r *rig) {
			r.hold(1)
			ctx, cancel := context.WithCancelCause(background)
			defer cancel(nil)
			job, _ := r.Submit(ctx, pool.Task{Run: r.forbidden, Done: r.note})
			next := start(func() error { return r.Go(nothing) })
			cause := context.Canceled
			if byContext {
				cause = errBroken
				cancel(cause)
			} else if !job.Cancel() {
				t.Error("Cancel of a queued job returned false")
			}
			returned(t, "the waiting submitter", next, nil)
			if job.Cancel() {
				t.Error("a job was cancelled twice")
			}
			r.wantHeard(pool.ErrCancelled, cause)
		})
	}
}

func TestAJobWhoseContextHasEndedDoesNotStart(t *testing.T) {
	withPool(t, pool.Config{Workers: 1, Queue: 1}, func(t *testing.T, r *rig) {
		const rounds = 200
		for range rounds { // the worker goes straight from the cancel to the queue
			ctx, cancel := context.WithCancel(background)
			queued := make(chan struct{})
			r.Go(func(context.Context) error { <-queued; cancel(); return nil })
			r.Submit(ctx, pool.Task{Run: r.forbidden})
			close(queued)
			synctest.Wait()
			_, err := r.TrySubmit(ctx, pool.Task{Run: r.forbidden})
			is(t, "TrySubmit with an ended context", err, context.Canceled)
		}
		if n := len(r.heard()); n != rounds || r.Counts().Cancelled != rounds {
			t.Errorf("%d reports and counts %+v, want %d cancelled", n, r.Counts(), rounds)
		}
	})
}

func TestCancellingARunningJobCancelsItsContext(t *testing.T) {
	withPool(t, pool.Config{Workers: 1}, func(t *testing.T, r *rig) {
		job, _ := r.Submit(background, pool.Task{Run: heed, Done: r.note})
		if synctest.Wait(); job.Cancel() {
			t.Error("Cancel of a running job returned true")
		}
		if r.wantHeard(context.Canceled); errors.Is(r.heard()[0], pool.ErrCancelled) {
			t.Error("a job that ran was reported as ErrCancelled")
		}
	})
}

func TestCallReturnsTheResultAndReleasesItsContext(t *testing.T) {
	withPool(t, pool.Config{Workers: 1}, func(t *testing.T, r *rig) {
		type key struct{}
		got, err := pool.Call(context.WithValue(background, key{}, 7), r.Pool,
			func(ctx context.Context) (context.Context, error) { return ctx, errBroken })
		is(t, "Call", err, errBroken)
		if got.Value(key{}) != 7 || got.Err() == nil {
			t.Errorf("the task's context has value %v and error %v, want 7 and ended", got.Value(key{}), got.Err())
		}
	})
}

func TestGoDoesNotAllocate(t *testing.T) {
	p := pool.New(pool.Config{Workers: 2, Queue: 8})
	defer p.Drain(background)
	if n := testing.AllocsPerRun(5000, func() { p.Go(nothing) }); n > 0 {
		t.Errorf("Go makes %v allocations, want none", n)
	}
}

func TestEveryAcceptedTaskRunsOnceOrIsReportedCancelled(t *testing.T) {
	seeds := expect.Rounds(uint64(100))
	for seed := range seeds {
		var plainAccepted, plainEnded atomic.Int64
		p := pool.New(pool.Config{Workers: 1 + int(seed%3), Queue: int(seed % 5), OnError: func(error) { plainEnded.Add(1) }})
		type fate struct{ accepted, ran, cancelled, told atomic.Int64 }
		var fates [4][60]fate
		var all sync.WaitGroup
		for i := range fates {
			all.Go(func() {
				random := rand.New(rand.NewPCG(seed, uint64(i)))
				for n := range fates[i] {
					f := &fates[i][n]
					ctx, cancel := context.WithCancel(background)
					defer cancel()
					submit := p.Submit
					switch random.IntN(3) {
					case 0:
						submit = p.TrySubmit
					case 1:
						if p.Go(func(context.Context) error { plainEnded.Add(1); return nil }) == nil {
							plainAccepted.Add(1)
						}
					}
					job, err := submit(ctx, pool.Task{
						Run: func(context.Context) error { f.ran.Add(1); runtime.Gosched(); return nil },
						Done: func(err error) {
							if f.told.Add(1); errors.Is(err, pool.ErrCancelled) {
								f.cancelled.Add(1)
							}
						},
					})
					if err == nil {
						f.accepted.Add(1)
						[]func(){cancel, func() { job.Cancel() }, func() {}}[random.IntN(3)]()
					}
					if i == 0 && n == int(seed*60/seeds) {
						p.Stop(background)
					}
				}
			})
		}
		all.Wait()
		for i := range fates {
			for n := range fates[i] {
				f := &fates[i][n]
				if a := f.accepted.Load(); f.ran.Load()+f.cancelled.Load() != a || f.told.Load() != a {
					t.Fatalf("seed %d: a task was accepted %d times, ran %d, was cancelled %d and reported %d", seed, a, f.ran.Load(), f.cancelled.Load(), f.told.Load())
				}
			}
		}
		if plainAccepted.Load() != plainEnded.Load() {
			t.Fatalf("seed %d: Go accepted %d tasks, and %d ran or were reported", seed, plainAccepted.Load(), plainEnded.Load())
		}
	}
}
