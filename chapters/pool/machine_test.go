package pool_test

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"weak"

	"example.com/looptolog/chapters/pool"
	"example.com/looptolog/internal/expect"
)

func TestARingActsLikeASlice(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range expect.Rounds(200) {
		var ring pool.Ring[int]
		var want []int
		for i := range 100 {
			if random.IntN(5) < 3 {
				ring.Push(i)
				want = append(want, i)
			} else if got, ok := ring.Pop(); ok != (len(want) > 0) || ok && got != want[0] {
				t.Fatalf("Pop gave %d, %v from a ring that should hold %v", got, ok, want)
			} else if ok {
				want = want[1:]
			}
			var got []int
			for i := range ring.Len() {
				got = append(got, *ring.At(i))
			}
			if !slices.Equal(got, want) {
				t.Fatalf("the ring holds %v, want %v", got, want)
			}
		}
		expect.Panic(t, "out of range", func() { ring.At(ring.Len()) })
		expect.Panic(t, "out of range", func() { ring.At(-1) })
	}
}

func TestARingKeepsNothingThatItNeedNot(t *testing.T) {
	var ring pool.Ring[*[64]byte]
	if n := testing.AllocsPerRun(10, func() { ring = pool.Ring[*[64]byte]{}; ring.Pop() }); n > 0 {
		t.Errorf("an empty ring made %v allocations", n)
	}
	ring.Push(new([64]byte))
	item := weak.Make(*ring.At(0))
	ring.Pop()
	if runtime.GC(); item.Value() != nil {
		t.Error("a popped item is still reachable; clear its slot")
	}
	runtime.KeepAlive(&ring)
}

func TestTheMachineActsLikeASlice(t *testing.T) {
	for seed := range expect.Rounds(uint64(300)) {
		random := rand.New(rand.NewPCG(seed, 2))
		workers, queue := 1+random.IntN(3), random.IntN(12)
		m := pool.NewMachine[pool.Ticket](workers, queue) // each task is its own ticket
		var queued []pool.Ticket
		var want pool.Counts
		for step := range 200 {
			var last string
			switch random.IntN(8) {
			case 0, 1, 2, 3:
				last = "Offer"
				next := pool.Ticket(want.Accepted + 1)
				ticket, err := m.Offer(next)
				if len(queued)+int(want.Running) == workers+queue {
					is(t, "Offer to a full machine", err, pool.ErrFull)
				} else if queued, want.Accepted = append(queued, next), int64(next); ticket != next {
					t.Fatalf("seed %d: Offer gave %d, %v, want %d", seed, ticket, err, next)
				}
			case 4:
				last = "Take"
				got, ok := m.Take()
				if ok != (len(queued) > 0 && int(want.Running) < workers) || ok && got != queued[0] {
					t.Fatalf("seed %d: Take gave %d, %v with %v queued and %d of %d running", seed, got, ok, queued, want.Running, workers)
				} else if ok {
					queued, want.Running = queued[1:], want.Running+1
				}
			case 5:
				last = "Finish"
				if want.Running > 0 {
					how := pool.Outcome(random.IntN(3))
					m.Finish(how)
					want.Running--
					*[]*int64{&want.Succeeded, &want.Failed, &want.Cancelled}[how]++
				}
			default:
				last = "Cancel"
				ticket := pool.Ticket(want.Accepted + 1 - random.Int64N(12))
				i := slices.Index(queued, ticket)
				if got, ok := m.Cancel(ticket); ok != (i >= 0) || ok && got != ticket {
					t.Fatalf("seed %d: Cancel(%d) gave %d, %v with %v queued", seed, ticket, got, ok, queued)
				} else if ok {
					queued, want.Cancelled = slices.Delete(queued, i, i+1), want.Cancelled+1
				}
			}
			if want.Queued = int64(len(queued)); m.Counts() != want {
				t.Fatalf("seed %d, step %d: the counts were right until %s\n got: %+v\nwant: %+v", seed, step, last, m.Counts(), want)
			}
			if m.Spent() {
				t.Fatalf("seed %d, step %d: the machine is spent after %s, but was never closed", seed, step, last)
			}
		}
		if got := m.Stop(); !slices.Equal(got, queued) || !m.Spent() {
			t.Fatalf("seed %d: Stop gave %v and left spent %v, want %v and true", seed, got, m.Spent(), queued)
		}
	}
}

func TestAClosedMachineSaysSoEvenWhenItIsFull(t *testing.T) {
	m := pool.NewMachine[string](1, 0)
	m.Offer("a")
	m.Close()
	if _, err := m.Offer("b"); err != pool.ErrClosed {
		t.Errorf("Offer to a machine that is full and closed gave %v; want ErrClosed, or a submitter would wait for a place that it can never have", err)
	}
}

func TestAHoleKeepsNoTask(t *testing.T) {
	m := pool.NewMachine[*[64]byte](1, 2)
	m.Offer(nil)
	task := new([64]byte)
	ticket, _ := m.Offer(task)
	m.Offer(nil) // too many tasks for a sweep to take the hole
	m.Cancel(ticket)
	cancelled := weak.Make(task)
	if runtime.GC(); cancelled.Value() != nil {
		t.Error("a cancelled task is still reachable; its hole should keep only the ticket")
	}
	runtime.KeepAlive(m)
}

func TestCancellingBehindAStuckTaskUsesNoMoreMemory(t *testing.T) {
	m := pool.NewMachine[int](1, math.MaxInt)
	m.Offer(0)
	rounds := 100
	grown := testing.AllocsPerRun(1, func() { // the first run is not counted
		for range rounds {
			ticket, _ := m.Offer(1)
			m.Cancel(ticket)
		}
		rounds *= 10
	})
	if grown > 0 || m.Counts().Cancelled != 1100 {
		t.Errorf("the queue grew %v times, with counts %+v; holes must be swept", grown, m.Counts())
	}
}
