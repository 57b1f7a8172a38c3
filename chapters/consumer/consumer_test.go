package consumer_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
	"weak"

	"go.uber.org/goleak"

	"example.com/looptolog/chapters/consumer"
	"example.com/looptolog/chapters/consumer/lab"
	"example.com/looptolog/chapters/consumer/memlog"
	"example.com/looptolog/chapters/pool"
	"example.com/looptolog/chapters/reactor"
	"example.com/looptolog/internal/expect"
	"example.com/looptolog/internal/scenario/scenariotest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestScenarios(t *testing.T) {
	expect.Sweep(t)
	scenariotest.Golden(t, "testdata", lab.Play)
}

// A bench is a real consumer on a real loop and pool, in a bubble of virtual
// time. Its fields may be read after any of its methods has returned.
type bench struct {
	*testing.T
	consumer.Source
	log     *memlog.Log
	loop    *reactor.Loop
	machine *consumer.Machine
	events  []consumer.Event
	started []consumer.Delivery
	closed  []error
	rounds  atomic.Int64
	paused  bool // as the log was last told

	beforeCommit func(context.Context) error // may be nil
}

// onBench runs a test on a log whose one partition has a record for each key.
func onBench(t *testing.T, keys string, test func(*bench)) {
	synctest.Test(t, func(t *testing.T) {
		b := &bench{T: t, log: memlog.New(1), loop: newLoop()}
		for _, key := range strings.Fields(keys) {
			b.log.AppendTo(0, key, nil)
		}
		b.Source, _ = b.log.Join(background)
		defer func() {
			b.close(0)
			if b.pass(time.Second); b.loop.Close() != nil {
				t.Errorf("the consumer has closed, but left the loop with %v", b.loop.Holders())
			}
		}()
		test(b)
	})
}

func (b *bench) Commit(ctx context.Context, next consumer.Offsets) error {
	if b.beforeCommit != nil {
		if err := b.beforeCommit(ctx); err != nil {
			return err
		}
	}
	return b.Source.Commit(ctx, next)
}

func (b *bench) SetPaused(id int32, paused bool) {
	b.paused = paused
	b.Source.SetPaused(id, paused)
}

// start starts the consumer. With no handler, records run until the test ends them.
func (b *bench) start(config consumer.Config) {
	handle := config.Handler
	config.Handler = func(d consumer.Delivery) {
		if b.started = append(b.started, d); handle != nil {
			handle(d)
		}
	}
	config.Observe = func(e consumer.Event) { b.events = append(b.events, e) }
	var err error
	if b.machine, err = consumer.Start(b.loop, b, config); err != nil {
		b.Fatal(err)
	}
	b.loop.Observe(func(reactor.Phase) { b.rounds.Add(1) })
	go b.loop.Run(reactor.Default)
	synctest.Wait()
}

// pass lets virtual time go by.
func (b *bench) pass(d time.Duration) { time.Sleep(d); synctest.Wait() }

// done ends the i'th attempt to have started.
func (b *bench) done(i int, err error) {
	b.Helper()
	if i >= len(b.started) {
		b.Fatalf("%d attempts have started, want at least %d; the last events were %v", len(b.started), i+1, b.lately())
	}
	b.started[i].Done(err)
	synctest.Wait()
}

func (b *bench) close(within time.Duration) {
	if len(b.closed) == 0 {
		b.loop.Post(func() { b.machine.Close(within, func(err error) { b.closed = append(b.closed, err) }) })
		synctest.Wait()
	}
}

// lately returns as many of the latest events as are worth reading.
func (b *bench) lately() []consumer.Event { return b.events[max(0, len(b.events)-12):] }

// expect checks the offsets of all the events of one kind so far.
func (b *bench) expect(kind consumer.Kind, want ...int64) {
	b.Helper()
	var got []int64
	for _, e := range b.events {
		if e.Kind == kind {
			got = append(got, e.Offset)
		}
	}
	if !slices.Equal(got, want) {
		b.Fatalf("%s: got offsets %v, want %v; the last events were %v", kind, got, want, b.lately())
	}
}

func atOnce(d consumer.Delivery) { d.Done(nil) }

func TestTheStackStaysFlatOverAMillionRecords(t *testing.T) {
	t.Parallel()
	n := int64(1_000_000)
	if testing.Short() {
		n = 3000
	} else if raceEnabled {
		n = 30_000
	}
	for name, finish := range map[string]func(*reactor.Loop, consumer.Delivery){
		"at once": func(_ *reactor.Loop, d consumer.Delivery) { d.Done(nil) },
		"later":   func(loop *reactor.Loop, d consumer.Delivery) { loop.Post(func() { d.Done(nil) }) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			loop, next, callers := newLoop(), int64(0), make([]uintptr, 64)
			log := memlog.New(1)
			source, _ := log.Join(background)
			topUp := func() { // a little at a time, to spare the collector
				for range 1000 {
					log.AppendTo(0, "", nil)
				}
			}
			topUp()
			topUp()
			var c *consumer.Machine
			c, _ = consumer.Start(loop, source, consumer.Config{Handler: func(d consumer.Delivery) {
				if d.Offset != next || next%1000 == 999 && runtime.Callers(0, callers) == len(callers) {
					t.Fatalf("record %d came in place of %d, or with 64 frames on the stack", d.Offset, next)
				}
				if next++; next == n {
					c.Close(time.Minute, nil)
				} else if next%1000 == 0 {
					log.Trim(d.Position)
					topUp()
				}
				finish(loop, d)
			}})
			loop.Run(reactor.Default)
		})
	}
}

func TestABacklogDoesNotStarveTheLoop(t *testing.T) {
	onBench(t, strings.Repeat("a ", 1000), func(b *bench) {
		seen := 0
		b.start(consumer.Config{Window: consumer.Size{Records: 4000}, Handler: func(d consumer.Delivery) {
			if d.Offset == 0 {
				b.loop.Post(func() { seen = len(b.started) })
			}
			d.Done(nil)
		}})
		if seen == 0 || seen == 1000 {
			b.Error("another callback had to wait for the whole backlog")
		}
	})
}

func TestHandlersFinishFromManyGoroutines(t *testing.T) {
	onBench(t, strings.Repeat("a b c d e f g h ", 250), func(b *bench) {
		workers, next := pool.New(pool.Config{Workers: 4, Queue: 4}), [8]int64{}
		defer workers.Drain(background)
		b.start(consumer.Config{Order: consumer.ByKey, Parallel: 6, Handler: func(d consumer.Delivery) {
			run := func(context.Context) error {
				if turn := &next[d.Offset%8]; *turn == d.Offset/8 { // unlocked: order is the lock
					*turn++
					return nil
				}
				return errors.New("out of turn")
			}
			if _, err := workers.TrySubmit(d.Context, pool.Task{Run: run, Done: d.Done}); err != nil {
				d.Done(err)
			}
		}})
		b.pass(time.Second)
		b.expect(consumer.Failed)
		b.expect(consumer.Committed, 2000)
	})
}

func TestAnIdleConsumerDoesNothing(t *testing.T) {
	onBench(t, "a", func(b *bench) {
		b.start(consumer.Config{Handler: atOnce})
		b.pass(time.Second)
		before := b.rounds.Load()
		if b.pass(time.Hour); b.rounds.Load() != before {
			b.Error("the loop woke during an hour with no records")
		}
		b.log.AppendTo(0, "a", nil)
		b.pass(time.Second)
		b.expect(consumer.Committed, 1, 2)
	})
}

func TestOtherKeysGoOnPastAStuckOneInBoundedMemory(t *testing.T) {
	onBench(t, "stuck "+strings.Repeat("b c ", 500)+"stuck", func(b *bench) {
		b.start(consumer.Config{Order: consumer.ByKey, Window: consumer.Size{Records: 8}, Handler: func(d consumer.Delivery) {
			if d.Key != "stuck" {
				d.Done(nil)
			}
		}})
		b.pass(time.Second)
		want := []consumer.Progress{{Finished: []consumer.Range{{From: 1, To: 1001}}, Held: consumer.Size{Records: 2, Bytes: 10}, Running: 1}}
		if got := b.machine.Progress(); !reflect.DeepEqual(got, want) {
			b.Errorf("progress is %+v, want %+v", got, want)
		}
		for at, want := range map[consumer.Position]consumer.Stage{
			{Offset: 0}: consumer.Running, {Offset: 1000}: consumer.Finished, {Offset: 1001}: consumer.Waiting,
			{Offset: 1002}: consumer.Waiting, {Partition: 1}: consumer.Elsewhere,
		} {
			if got := b.machine.Stage(at); got != want {
				b.Errorf("%v is %v, want %v", at, got, want)
			}
		}
		b.expect(consumer.Committed)
		b.done(0, nil)
		b.pass(time.Second)
		b.expect(consumer.Committed, 1001)
	})
}

func TestTheWindowBoundsBytesAndLetsAnOversizedRecordThrough(t *testing.T) {
	onBench(t, strings.Repeat("0123456789 ", 5)+strings.Repeat("x", 100), func(b *bench) {
		b.start(consumer.Config{Window: consumer.Size{Bytes: 40}})
		b.expect(consumer.Fetched, 0, 1, 2, 3)
		b.done(0, nil)
		b.expect(consumer.Resumed)
		b.done(1, nil)
		b.expect(consumer.Fetched, 0, 1, 2, 3, 4, 5)
		for i := 2; i < 6; i++ {
			b.done(i, nil)
		}
		b.expect(consumer.Resumed, 0, 0)
	})
}

func TestOnlyTheFirstDoneOfAnAttemptCounts(t *testing.T) {
	onBench(t, "a a", func(b *bench) {
		b.start(consumer.Config{})
		b.done(0, errUnlucky)
		b.done(0, nil) // during the backoff
		b.pass(time.Second)
		b.done(0, nil) // during the second attempt
		b.expect(consumer.Handled)
		b.done(1, nil)
		b.done(1, errUnlucky)
		b.expect(consumer.Ignored, 0, 0, 0)
		b.expect(consumer.Started, 0, 0, 1)
	})
}

func TestAPanicIsAFailedAttempt(t *testing.T) {
	onBench(t, "before after hopeless", func(b *bench) {
		b.start(consumer.Config{Attempts: 2, Handler: func(d consumer.Delivery) {
			switch d.Key {
			case "after":
				d.Done(nil)
			case "hopeless":
				d.Done(fmt.Errorf("no: %w", consumer.ErrHopeless))
			}
			panic("boom")
		}})
		b.pass(time.Second)
		b.expect(consumer.Started, 0, 0, 1, 2)
		b.expect(consumer.Buried, 0, 2)
		b.expect(consumer.Handled, 1)
		failed := b.events[slices.IndexFunc(b.events, func(e consumer.Event) bool { return e.Kind == consumer.Failed })]
		if _, ok := errors.AsType[*pool.PanicError](failed.Err); !ok {
			b.Errorf("the failure was reported as %v, want a PanicError", failed.Err)
		}
		if letter, _ := consumer.FindDead(background, b.log, consumer.Position{}); letter.Attempts != 2 || !strings.Contains(letter.Cause, "boom") {
			b.Errorf("the dead letter is %+v; it should tell of two attempts and the panic", letter)
		}
	})
}

func TestBackoffDoublesUpToItsLimit(t *testing.T) {
	onBench(t, "a", func(b *bench) {
		var waits []time.Duration
		last := time.Now()
		b.start(consumer.Config{Attempts: 100, Backoff: time.Second, MaxBackoff: 5 * time.Second, Handler: func(d consumer.Delivery) {
			waits, last = append(waits, time.Since(last)/time.Second), time.Now()
			d.Done(errUnlucky)
		}})
		b.pass(time.Hour)
		if want := append([]time.Duration{0, 1, 2, 4}, slices.Repeat([]time.Duration{5}, 96)...); !slices.Equal(waits, want) {
			b.Errorf("the waits were %d seconds, want %d", waits, want)
		}
	})
}

func TestACommitIsReportedOnlyOnceStoredAndAFailureBlocksNoLaterOne(t *testing.T) {
	onBench(t, "a a", func(b *bench) {
		answers := make(chan error)
		b.beforeCommit = func(context.Context) error { return <-answers }
		b.start(consumer.Config{})
		b.done(0, nil)
		b.pass(time.Second)
		b.done(1, nil)
		answers <- errUnlucky
		b.pass(time.Second)
		b.expect(consumer.Committed)
		b.expect(consumer.Trouble, 0)
		answers <- nil
		b.pass(time.Second)
		b.expect(consumer.Committed, 2)
	})
}

func TestASlowCommitCannotRewindTheNextOwner(t *testing.T) {
	onBench(t, "a a a", func(b *bench) {
		land := make(chan error)
		b.beforeCommit = func(context.Context) error { return <-land }
		b.start(consumer.Config{})
		b.done(0, nil)
		b.pass(time.Second) // a commit of 1 is on its way
		b.log.Expel(b.Source)
		b.pass(time.Second)
		b.expect(consumer.Lost, 0)
		b.expect(consumer.Assigned, 0) // or that commit would be let in, however stale
		if cause := context.Cause(b.started[1].Context); cause != consumer.ErrNotOwner {
			b.Errorf("the running record's context has the cause %v, want ErrNotOwner", cause)
		}
		close(land)
		b.done(1, nil)
		b.expect(consumer.Assigned, 0, 0)
		b.expect(consumer.Ignored, 1)
	})
}

func TestAHungCommitHoldsUpNeitherAHandoverNorTheOtherPartitions(t *testing.T) {
	for name, hung := range map[string]int32{"of the revoked partition": 1, "of another": 0} {
		t.Run(name, func(t *testing.T) {
			onBench(t, "", func(b *bench) {
				b.log = memlog.New(2)
				b.Source, _ = b.log.Join(background)
				b.beforeCommit = func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() }
				b.log.AppendTo(hung, "a", nil)
				b.start(consumer.Config{Handler: atOnce, Grace: time.Second})
				b.pass(time.Second)
				rival, _ := b.log.Join(background)
				b.pass(2 * time.Second)
				if batch, _ := memlog.TryPoll(background, rival, consumer.Size{}); len(batch.Assigned) != 1 {
					b.Error("the grace is over, and the rival still cannot have its partition")
				}
				at := b.log.AppendTo(0, "a", nil)
				if b.pass(time.Second); b.machine.Stage(at) != consumer.Finished {
					b.Error("the partition that stayed is no longer being read")
				}
			})
		})
	}
}

// A stuttering source gives each poll's records twice over.
type stuttering struct{ consumer.Source }

func (s stuttering) Poll(ctx context.Context, limit consumer.Size) (consumer.Batch, error) {
	batch, err := s.Source.Poll(ctx, limit)
	batch.Records = slices.Repeat(batch.Records, 2)
	return batch, err
}

func TestARecordThatComesAgainIsReportedAndLeftOut(t *testing.T) {
	onBench(t, "a b", func(b *bench) {
		b.Source = stuttering{b.Source}
		b.start(consumer.Config{Handler: atOnce})
		b.expect(consumer.Started, 0, 1)
		b.expect(consumer.Trouble, 0, 0)
	})
}

// A copying source gives each record a value that only the consumer refers to.
type copying struct {
	consumer.Source
	values []weak.Pointer[[64]byte]
}

func (c *copying) Poll(ctx context.Context, limit consumer.Size) (consumer.Batch, error) {
	batch, err := c.Source.Poll(ctx, limit)
	for i := range batch.Records {
		value := new([64]byte)
		batch.Records[i].Value, c.values = value[:], append(c.values, weak.Make(value))
	}
	return batch, err
}

func TestRebalancesDoNotPileUpRecordsThatNeverHadATurn(t *testing.T) {
	onBench(t, "a b c d", func(b *bench) {
		member := b.Source
		source := &copying{Source: member}
		b.Source = source
		b.beforeCommit = func(context.Context) error { return errUnlucky }
		b.start(consumer.Config{Order: consumer.ByKey, Parallel: 1, CommitEach: true})
		b.done(0, nil) // nothing more starts, since its commit keeps failing
		b.log.Expel(member)
		for range 20 {
			synctest.Wait()
			b.log.Expel(member)
		}
		synctest.Wait()
		runtime.GC()
		held := slices.DeleteFunc(slices.Clone(source.values), func(w weak.Pointer[[64]byte]) bool { return w.Value() == nil })
		if len(source.values) < 80 || len(held) > 8 {
			b.Errorf("of %d records fetched, %d are still in memory; the log has only 4", len(source.values), len(held))
		}
	})
}

func TestCloseTakesAnyDeadline(t *testing.T) {
	for within, want := range map[time.Duration]error{-time.Second: consumer.ErrOverdue, math.MaxInt64: nil} {
		onBench(t, "a", func(b *bench) {
			b.start(consumer.Config{})
			b.close(within)
			b.pass(time.Hour)
			if b.done(0, nil); len(b.closed) != 1 || !errors.Is(b.closed[0], want) {
				b.Errorf("a close within %v gave %v, want %v", within, b.closed, want)
			}
		})
	}
}

// A slowLog takes a second over each append.
type slowLog struct{ consumer.Log }

func (l slowLog) Append(ctx context.Context, key string, value []byte) (consumer.Position, error) {
	time.Sleep(time.Second)
	return l.Log.Append(ctx, key, value)
}

func TestTwoRevivalsAtOnceAppendOneRecord(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		log := memlog.New(1)
		source, _ := log.Join(background)
		source.Bury(background, consumer.DeadLetter{})
		results := make(chan error)
		for range 2 {
			go func() {
				_, err := consumer.Revive(background, slowLog{log}, consumer.Position{})
				results <- err
			}()
		}
		err := errors.Join(<-results, <-results)
		if extents, _ := log.Extents(background); extents[0].End != 1 || !errors.Is(err, consumer.ErrNotDead) {
			t.Errorf("%d records were appended, with the error %v; want one, and ErrNotDead", extents[0].End, err)
		}
	})
}

func TestANewAssignmentUndoesAnOldPause(t *testing.T) {
	onBench(t, "a", func(b *bench) {
		b.start(consumer.Config{Window: consumer.Size{Records: 1}})
		b.expect(consumer.Paused, 0)
		b.Source.Commit(background, consumer.Offsets{0: 1}) // as another owner would
		b.log.Expel(b.Source)
		b.pass(time.Second)
		if b.expect(consumer.Assigned, 0, 1); b.paused {
			b.Error("the log's last word on the partition is a pause, which nothing will ever undo")
		}
	})
}

func TestCloseFillsTheHolesAndStartsNothingBeyond(t *testing.T) {
	onBench(t, "a a b a", func(b *bench) {
		b.start(consumer.Config{Order: consumer.ByKey})
		b.close(time.Minute)
		for i := range 3 {
			b.done(i, nil)
		}
		b.expect(consumer.Started, 0, 2, 1)
		b.expect(consumer.Committed, 3)
		if len(b.closed) != 1 || b.closed[0] != nil {
			b.Errorf("the close gave %v, want one nil", b.closed)
		}
		if err := b.machine.Close(0, nil); err != consumer.ErrClosed {
			b.Errorf("a close after the close returned %v, want ErrClosed", err)
		}
		b.done(0, nil) // which must leave nothing on the loop
	})
}

func TestCloseDoesNotWaitOutABackoffThatHoldsUpNothing(t *testing.T) {
	onBench(t, "a", func(b *bench) {
		b.start(consumer.Config{Backoff: time.Hour})
		b.done(0, errUnlucky)
		if b.close(time.Hour); len(b.closed) != 1 || b.closed[0] != nil {
			b.Errorf("the close gave %v, want nil at once", b.closed)
		}
	})
}

func TestCloseKeepsItsDeadlineWhenHandlerAndLogBothHang(t *testing.T) {
	onBench(t, "a a", func(b *bench) {
		b.beforeCommit = func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() }
		b.start(consumer.Config{})
		b.done(0, nil)
		b.close(time.Hour)
		b.close(time.Second)
		b.pass(time.Second)
		b.expect(consumer.Committed)
		if len(b.closed) != 2 || !errors.Is(b.closed[0], consumer.ErrOverdue) || b.started[1].Context.Err() == nil {
			b.Errorf("the closes gave %v; both should have ErrOverdue, and the handler be cancelled", b.closed)
		}
	})
}

func TestMisuseIsRefused(t *testing.T) {
	source, _ := memlog.New(1).Join(background)
	for want, config := range map[string]consumer.Config{
		"handler is nil":       {},
		"not an Order":         {Handler: atOnce, Order: 9},
		"Window.Records is -1": {Handler: atOnce, Window: consumer.Size{Records: -1}},
		"Backoff is -1s":       {Handler: atOnce, Backoff: -time.Second},
		"no use for":           {Handler: atOnce, CommitEach: true, CommitAfter: 1},
	} {
		loop := newLoop()
		if _, err := consumer.Start(loop, source, config); err == nil || !strings.Contains(err.Error(), want) || loop.Alive() {
			t.Errorf("Start returned %v; it should say %q, and leave the loop alone", err, want)
		}
	}
	if _, err := consumer.Start(newLoop(), nil, consumer.Config{Handler: atOnce}); err == nil {
		t.Error("Start took a nil source")
	}
}
