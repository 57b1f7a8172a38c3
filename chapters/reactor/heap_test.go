package reactor

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"example.com/looptolog/internal/expect"
)

// verify checks the heap's two invariants.
func (h *timerHeap) verify(t *testing.T) {
	t.Helper()
	for i := range h.entries {
		if slot := h.entries[i].timer.slot; slot != i {
			t.Fatalf("the timer at index %d believes that it is at %d", i, slot)
		}
		if parent := (i - 1) / fanout; h.entries[i].before(&h.entries[parent]) {
			t.Fatalf("entry %d is due before its parent, %d", i, parent)
		}
	}
}

func TestALoopFarBehindKeepsTheOrder(t *testing.T) {
	expect.Sweep(t)
	r := rand.New(rand.NewPCG(1, 0))
	clock := new(Virtual)
	loop := New(clock, clock)
	delays := make([]time.Duration, 10_000)
	var fired []int
	for i := range delays {
		delays[i] = time.Duration(r.IntN(100))
		loop.NewTimer("t").Start(delays[i], 0, func() { fired = append(fired, i) })
	}

	clock.Advance(60)
	loop.Run(NoWait)
	loop.timers.verify(t)
	if last, next := delays[fired[len(fired)-1]], loop.timers.first().when; last != 60 || next != 61 {
		t.Errorf("at time 60 the pass ended with a timer for %d, and left one for %d", last, next)
	}
	loop.Run(Default)
	if len(fired) != len(delays) || !slices.IsSortedFunc(fired, func(i, j int) int { return cmp.Or(cmp.Compare(delays[i], delays[j]), i-j) }) {
		t.Errorf("%d of %d timers fired, which must be all of them, by deadline and then by start", len(fired), len(delays))
	}
}

func TestTimersFireByDeadlineAndThenByStart(t *testing.T) {
	type start struct {
		id    int
		delay time.Duration
	}
	for seed := range expect.Rounds(uint64(50)) {
		r := rand.New(rand.NewPCG(seed, 0))
		clock := new(Virtual)
		loop := New(clock, clock)
		timers := make([]*Timer, 1+r.IntN(200))
		for i := range timers {
			timers[i] = loop.NewTimer("t")
		}

		var got, want []start
		for range 500 {
			s := start{r.IntN(len(timers)), time.Duration(r.IntN(20))}
			want = slices.DeleteFunc(want, func(old start) bool { return old.id == s.id })
			if r.IntN(4) == 0 {
				timers[s.id].Stop()
			} else {
				timers[s.id].Start(s.delay, 0, func() { got = append(got, start{s.id, loop.Now()}) })
				want = append(want, s)
			}
			loop.timers.verify(t)
		}
		loop.Run(Default)

		slices.SortStableFunc(want, func(a, b start) int { return cmp.Compare(a.delay, b.delay) })
		if !slices.Equal(got, want) {
			t.Fatalf("seed %d: the timers fired as {id time}\n%v, want\n%v", seed, got, want)
		}
	}
}
