package consumer_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"example.com/looptolog/chapters/consumer"
	"example.com/looptolog/chapters/consumer/memlog"
	"example.com/looptolog/internal/expect"
)

var (
	background = context.Background()
	errUnlucky = errors.New("unlucky")
)

// A sim is a log and two consumers, in which dice decide what happens next.
// Any timer may fire at any moment, and a call takes effect in one step and is
// answered in another.
type sim struct {
	*testing.T
	name     string
	dice     *rand.Rand
	log      *memlog.Log
	config   consumer.Config
	records  []consumer.Record
	finished map[consumer.Position]bool // the handler succeeded, or a letter is stored
	nodes    [2]*node
	steps    []step
	faults   int // how many more there will be
}

// A step is something that may happen, for as long as its node lives.
type step struct {
	node *node
	try  func() (happened bool)
}

// A node is one life of one consumer: its shell, and its view of the log.
type node struct {
	*sim
	consumer.Source
	machine *consumer.Machine
	busy    map[string]consumer.Delivery // the latest attempt in each lane, if unanswered
	began   map[string]consumer.Delivery // the latest attempt in each lane
}

func newSim(t *testing.T, seed uint64) *sim {
	s := &sim{T: t, dice: rand.New(rand.NewPCG(seed, 6)), log: memlog.New(2), finished: map[consumer.Position]bool{}, faults: 10}
	s.config = consumer.Config{
		Order: consumer.Order(seed % 2), CommitEach: seed%3 == 0, Attempts: 2,
		Window: consumer.Size{Records: 1 + s.dice.IntN(8), Bytes: 4 + s.dice.IntN(12)}, Parallel: s.dice.IntN(4),
	}
	for range 16 {
		id, key := s.dice.Int32N(2), string(rune('a'+s.dice.IntN(3)))
		s.log.Skip(id, uint16(s.dice.IntN(2)))
		s.records = append(s.records, consumer.Record{Position: s.log.AppendTo(id, key, nil), Key: key})
	}
	s.restart(0)
	s.restart(1)
	return s
}

func (s *sim) failf(format string, args ...any) {
	s.Helper()
	s.Fatalf("%s: %s", s.name, fmt.Sprintf(format, args...))
}

// unlucky is true one time in n, until the faults run out.
func (s *sim) unlucky(n int) bool {
	if s.faults == 0 || s.dice.IntN(n) != 0 {
		return false
	}
	s.faults--
	return true
}

// restart crashes a consumer, if there is one, and starts another.
func (s *sim) restart(i int) {
	if old := s.nodes[i]; old != nil {
		old.Source.Leave(background)
		s.steps = slices.DeleteFunc(s.steps, func(st step) bool { return st.node == old })
	}
	source, _ := s.log.Join(background)
	n := &node{sim: s, Source: source, busy: map[string]consumer.Delivery{}, began: map[string]consumer.Delivery{}}
	config := s.config
	config.Handler, config.Observe = n.handle, n.observe
	n.machine, _ = consumer.NewMachine(n, n, config)
	s.nodes[i] = n
}

// step makes one thing happen, and reports false if nothing can.
func (s *sim) step() bool {
	if i := s.dice.IntN(2); s.unlucky(150) {
		s.log.Expel(s.nodes[i].Source)
	} else if n := s.nodes[i]; s.unlucky(150) {
		n.machine.Close(time.Second, func(error) {
			if s.nodes[i] == n {
				s.restart(i)
			}
		})
	}
	s.dice.Shuffle(len(s.steps), func(i, j int) { s.steps[i], s.steps[j] = s.steps[j], s.steps[i] })
	for range len(s.steps) {
		st := s.steps[0]
		if s.steps = s.steps[1:]; st.try() {
			s.check()
			return true
		}
		s.steps = append(s.steps, st)
	}
	return false
}

func (n *node) After(_ time.Duration, fn func()) { n.Post(fn) }

func (n *node) Post(fn func()) {
	n.steps = append(n.steps, step{n, func() bool { fn(); return true }})
}

func (n *node) Call(name string, work func() error, done func(error)) {
	n.steps = append(n.steps, step{n, func() bool {
		err := errUnlucky
		if !n.unlucky(30) {
			if err = work(); errors.Is(err, memlog.ErrNoNews) {
				return false
			} else if n.unlucky(30) {
				err = errUnlucky // it took effect, but the answer was lost
			}
		}
		n.Post(func() { done(err) })
		return true
	}})
}

func (n *node) Poll(ctx context.Context, limit consumer.Size) (consumer.Batch, error) {
	return memlog.TryPoll(ctx, n.Source, limit)
}

func (n *node) Commit(ctx context.Context, next consumer.Offsets) error {
	before, _ := n.log.Extents(ctx)
	err := n.Source.Commit(ctx, next)
	after, _ := n.log.Extents(ctx)
	for id := range after {
		if after[id].Committed < before[id].Committed {
			n.failf("a commit took partition %d back from %d to %d", id, before[id].Committed, after[id].Committed)
		}
	}
	return err
}

func (n *node) Bury(ctx context.Context, letter consumer.DeadLetter) error {
	n.finished[letter.Position] = true
	return n.Source.Bury(ctx, letter)
}

func (s *sim) lane(r consumer.Record) string {
	if s.config.Order == consumer.ByKey {
		return fmt.Sprint(r.Partition, r.Key)
	}
	return fmt.Sprint(r.Partition)
}

// handle checks that a record is not out of turn, and then behaves as badly as
// a handler may. Every seventh offset is poison.
func (n *node) handle(d consumer.Delivery) {
	lane := n.lane(d.Record)
	for _, r := range n.records {
		if r.Partition == d.Partition && r.Offset < d.Offset && !n.finished[r.Position] && n.lane(r) == lane {
			n.failf("%v started before %v, which is ahead of it, had finished", d.Position, r.Position)
		}
	}
	if other, ok := n.busy[lane]; ok && other.Context.Err() == nil {
		n.failf("%v started while %v was running in its lane", d.Position, other.Position)
	}
	if last := n.began[lane]; last.Context == d.Context && (d.Offset < last.Offset || d.Offset == last.Offset && d.Attempt != last.Attempt+1) {
		n.failf("attempt %d at %v followed attempt %d at %v in one assignment", d.Attempt, d.Position, last.Attempt, last.Position)
	}
	n.busy[lane], n.began[lane] = d, d
	answer := func() {
		if n.busy[lane].Context == d.Context {
			delete(n.busy, lane)
		}
		if d.Offset%7 == 6 || n.unlucky(8) {
			d.Done(errUnlucky)
			return
		}
		n.finished[d.Position] = true
		d.Done(nil)
		if n.unlucky(8) {
			n.Post(func() { d.Done(nil) })
		}
	}
	if n.dice.IntN(3) == 0 {
		answer()
	} else {
		n.Post(answer)
	}
}

func (n *node) observe(e consumer.Event) {
	if e.Kind != consumer.Committed {
		return
	}
	if extents, _ := n.log.Extents(background); extents[e.Partition].Committed < e.Offset {
		n.failf("%v was reported, but the log has %d", e, extents[e.Partition].Committed)
	}
}

// check is what must hold after every step.
func (s *sim) check() {
	extents, _ := s.log.Extents(background)
	for _, r := range s.records {
		if r.Offset < extents[r.Partition].Committed && !s.finished[r.Position] {
			s.failf("a commit has passed %v, which is unfinished", r.Position)
		}
	}
	for _, n := range s.nodes {
		running := 0
		for _, p := range n.machine.Progress() {
			if running += p.Running; !p.Held.Fits(s.config.Window) {
				s.failf("the window of %+v holds %+v", s.config.Window, p.Held)
			}
		}
		if s.config.Parallel > 0 && running > s.config.Parallel {
			s.failf("%d records are running, and Parallel is %d", running, s.config.Parallel)
		}
	}
}

// play runs until nothing more can happen, with a crash after some number of
// steps, and returns how many there were.
func (s *sim) play(crashAt int) (steps int) {
	for ; s.step(); steps++ {
		if steps == crashAt {
			s.restart(0)
			s.restart(1)
		}
		if steps > 10_000 {
			s.failf("the consumers never come to rest")
		}
	}
	extents, _ := s.log.Extents(background)
	for id, extent := range extents {
		if extent.Lag() != 0 {
			s.failf("the consumers are idle, with partition %d at %+v", id, extent)
		}
	}
	return steps
}

func TestACrashAtAnyStepLosesAndReordersNothing(t *testing.T) {
	expect.Sweep(t)
	t.Parallel()
	for seed := range uint64(12) {
		for crashAt, steps := 0, 1; crashAt < steps; crashAt++ {
			s := newSim(t, seed)
			s.name = fmt.Sprintf("seed %d, crash after step %d", seed, crashAt)
			steps = s.play(crashAt)
		}
	}
}

func TestRebalancesAndFaultsLoseAndReorderNothing(t *testing.T) {
	t.Parallel()
	for seed := range expect.Rounds(uint64(600)) {
		s := newSim(t, seed)
		s.name, s.faults = fmt.Sprintf("seed %d", seed), 40
		s.play(-1)
	}
}
