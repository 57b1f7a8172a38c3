package jobs

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"example.com/looptolog/chapters/consumer"
)

// A sharedSource is the consumer's source, with two additions: handlers may bury
// letters through it as well, and it knows which of its records are dead.
type sharedSource struct {
	consumer.Source
	mu sync.Mutex

	log    consumer.Log
	buried sync.Map // the positions that Poll found to be dead already
}

// Bury waits for its turn, since a source need not allow two calls at once.
func (s *sharedSource) Bury(ctx context.Context, l consumer.DeadLetter) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.Source.Bury(ctx, l)
}

// Poll keeps death final. A job is buried before it is committed, so the next
// owner of its partition may fetch it again. If that ran it, the job could
// succeed and still read as dead, or run after it was retried or discarded.
//
// If the letters cannot be read, the batch still counts, and such a job repeats.
func (s *sharedSource) Poll(
	ctx context.Context, limit consumer.Size,
) (consumer.Batch, error) {
	batch, err := s.Source.Poll(ctx, limit)
	for partition, next := range batch.Assigned {
		from := consumer.Position{Partition: partition, Offset: next}
		if unread := s.recallDead(ctx, from); unread != nil && ctx.Err() == nil {
			err = errors.Join(err, fmt.Errorf("dead jobs may repeat: %w", unread))
		}
	}
	return batch, err
}

// recallDead notes a partition's dead jobs, from an offset on. There are seldom
// any, and a letter comes with its payload, so it begins by asking for one.
func (s *sharedSource) recallDead(
	ctx context.Context, from consumer.Position,
) error {
	for n := 1; ; n = min(2*n, 64) {
		letters, err := s.log.DeadLetters(ctx, from, n)
		for _, l := range letters {
			if l.Partition != from.Partition {
				return nil
			}
			s.buried.Store(l.Position, nil)
			from.Offset = l.Offset + 1
		}
		if err != nil || len(letters) < n {
			return err
		}
	}
}

// diedBefore reports whether a job was dead when its partition came to us.
func (s *sharedSource) diedBefore(at consumer.Position) bool {
	_, dead := s.buried.Load(at)
	return dead
}

// unmask calls a job buried, if it was only passed over for being dead already.
func (s *sharedSource) unmask(e consumer.Event) consumer.Event {
	if e.Kind == consumer.Handled && s.diedBefore(e.Position) {
		s.buried.Delete(e.Position)
		e.Kind = consumer.Buried
	}
	return e
}
