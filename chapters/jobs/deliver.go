package jobs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"

	"example.com/looptolog/chapters/actors"
	"example.com/looptolog/chapters/consumer"
	"example.com/looptolog/chapters/pool"
	"example.com/looptolog/chapters/refcount"
)

var (
	errNoKind = errors.New("this server was started without the job's kind")
	errNotRun = errors.New("the job was not started")
)

// An attempt is one try at a job. The call to the actor holds a reference to
// it, and so does the task in the pool. Either may end first: a call ends the
// moment that its actor is killed, when the command has yet to die. Only when
// both have let go is it safe to start the next job of the same name.
type attempt struct {
	Job
	ctx  context.Context // ends if the consumer no longer wants the result
	refs *refcount.Count

	ran     bool  // the task was started
	result  error // what it returned
	refusal error // how the call ended
}

// deliver is the consumer's handler. It passes a job to the actor of its kind.
func (s *Server) deliver(d consumer.Delivery) {
	if s.source.diedBefore(d.Position) {
		d.Done(nil)
		return
	}
	try := s.failures[d.Position] + 1
	job, err := decode(s.logID, d.Record)
	var actor actors.Address
	if err == nil {
		actor, err = s.actorOf(job.Kind)
	}
	if err != nil {
		d.Done(s.judge(try, err))
		return
	}
	a := &attempt{Job: job, ctx: d.Context}
	a.refs = refcount.NewCount(func() { d.Done(s.judge(try, a.err())) })
	ended := func(_ any, err error) {
		a.refusal = err
		a.refs.Release()
	}
	if err := s.actors.Call(actor, a, actors.Forever, ended); err != nil {
		ended(nil, err)
	}
}

// err says how the attempt went. If the job ran, the last word is its own.
func (a *attempt) err() error {
	if a.ran {
		return a.result
	}
	return fmt.Errorf("%w: %w", errNotRun, cmp.Or(a.refusal, pool.ErrCancelled))
}

// judge marks the failure that is to be a job's last. A failure that is the
// server's fault never is, so the job keeps its place until that is put right.
func (s *Server) judge(try int, err error) error {
	switch {
	case err == nil, ourFault(err):
		return err
	case try >= s.config.Attempts, err == errNotAJob:
		return hopeless{err}
	}
	return err
}

// ourFault reports whether a failure says nothing about the job.
func ourFault(err error) bool {
	return isAny(err, errNoKind, errNewer, errNotRun, errShortage,
		actors.ErrKilled, actors.ErrClosed)
}

// failures counts, for each unfinished job, the failures that were its own.
// The consumer's number for an attempt includes ours. It belongs to the loop.
type failures map[consumer.Position]int

// hear keeps the counts up to date.
func (f failures) hear(e consumer.Event) {
	switch e.Kind {
	case consumer.Failed:
		if !ourFault(e.Err) {
			f[e.Position]++
		}
	case consumer.Handled, consumer.Buried:
		delete(f, e.Position)
	case consumer.Released, consumer.Lost:
		maps.DeleteFunc(f, func(at consumer.Position, _ int) bool {
			return at.Partition == e.Partition
		})
	}
}

// isAny reports whether err is, or wraps, one of the targets.
func isAny(err error, targets ...error) bool {
	for _, target := range targets {
		if errors.Is(err, target) {
			return true
		}
	}
	return false
}

// hopeless makes an error a job's last, and leaves its words as they are.
type hopeless struct{ error }

// Unwrap returns the cause, and the mark that the consumer looks for.
func (h hopeless) Unwrap() []error {
	return []error{h.error, consumer.ErrHopeless}
}

// actorOf finds the actor of a kind, and starts one if there is none.
func (s *Server) actorOf(kind string) (actors.Address, error) {
	if address, ok := s.actors.Find(kind); ok {
		return address, nil
	}
	if s.config.Kinds[kind] == nil {
		return 0, fmt.Errorf("%w, %q", errNoKind, kind)
	}
	address, err := s.actors.Spawn(kind, kind)
	if err != nil {
		return 0, fmt.Errorf("%w: %w", errNotRun, err)
	}
	return address, nil
}

// muster sees to it that every kind has an actor.
func (s *Server) muster() {
	for _, kind := range s.kinds() {
		s.actorOf(kind)
	}
}
