package jobs

import (
	"errors"
	"maps"
	"sync"

	"example.com/looptolog/chapters/consumer"
	"example.com/looptolog/chapters/kafka"
	"example.com/looptolog/chapters/pool"
)

// These steps are the server's own. The others are the consumer's events.
const (
	Stored     consumer.Kind = "stored"     // it is durable, and 201 is next
	Supervised consumer.Kind = "supervised" // the actor of its kind has it
	Running    consumer.Kind = "running"    // a worker of the pool has it
)

// A Step is something that has happened to a job, or to its partition. A job
// that goes well is stored, fetched, started, supervised, running and handled,
// and then its partition is committed. The consumer may well fetch a job before
// the goroutine that stored it wakes up to say so.
type Step = consumer.Event

// A trail is a count of each sort of step, and the latest that jobs have taken.
type trail struct {
	mu     sync.Mutex
	counts map[consumer.Kind]int64
	latest pool.Ring[Step]
}

// step records a step, and tells the observer.
func (s *Server) step(
	kind consumer.Kind, at consumer.Position, name string, err error,
) {
	step := Step{Kind: kind, Position: at, Key: name, Err: err}
	s.trail.add(step)
	if s.config.Observe != nil {
		s.config.Observe(step)
	}
}

// add counts a step, and keeps it for a while if it is a job's.
func (t *trail) add(step Step) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.counts == nil {
		t.counts = map[consumer.Kind]int64{}
	}
	t.counts[step.Kind]++
	if step.Key != "" {
		t.latest.Push(step)
	}
	if t.latest.Len() > 256 {
		t.latest.Pop()
	}
}

// read returns a copy of the counts, and of the steps from the oldest on.
func (t *trail) read() (counts map[consumer.Kind]int64, latest []Step) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for i := range t.latest.Len() {
		latest = append(latest, *t.latest.At(i))
	}
	return maps.Clone(t.counts), latest
}

// heard is the consumer's observer.
func (s *Server) heard(e consumer.Event) {
	e = s.source.unmask(e)
	s.backlog.hear(e)
	s.failures.hear(e)
	log, id := s.config.Logger, ID{s.logID, e.Position}
	untilRetried := 2 * s.config.maxBackoff()
	switch {
	case errors.Is(e.Err, consumer.ErrTrimmed) && e.Kind == consumer.Trouble:
		s.report("lost jobs", e.Err, forever) // we are told only once
	case errors.Is(e.Err, kafka.ErrForgotten) && e.Kind == consumer.Trouble:
		s.report("a stopped partition", e.Err, forever) // likewise
	case e.Kind == consumer.Trouble:
		s.report("consuming", e.Err, untilRetried)
	case e.Kind == consumer.Committed:
		s.report("consuming", nil, 0)
	case e.Kind == consumer.Failed && isAny(e.Err, errNoKind, errNewer):
		s.report("waiting jobs", e.Err, untilRetried)
	case e.Kind == consumer.Failed && errors.Is(e.Err, errShortage):
		s.starved = e.Position
		s.report("starting jobs", e.Err, untilRetried)
	case e.Kind == consumer.Handled && e.Position == s.starved:
		s.report("starting jobs", nil, 0)
	case e.Kind == consumer.Failed:
		log.Warn("attempt failed", "id", id, "name", e.Key, "error", e.Err)
	case e.Kind == consumer.Buried:
		log.Error("job is dead", "id", id, "name", e.Key)
	case e.Kind == consumer.Overdue, e.Kind == consumer.Lost:
		log.Warn("jobs will repeat", "partition", e.Partition, "why", e)
	}
	s.step(e.Kind, e.Position, e.Key, e.Err)
}
