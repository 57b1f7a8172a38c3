package kafka

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"

	"example.com/looptolog/chapters/consumer"
)

// persist calls try until it succeeds, fails in a way that will not pass, or
// runs out of time. What it tries must be safe to repeat.
func (l *Log) persist(ctx context.Context, what string, try func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, l.config.Timeout)
	defer cancel()
	for rest := 10 * time.Millisecond; l.life.Err() == nil; rest = min(2*rest, time.Second/4) {
		err := try(ctx)
		if err == nil {
			return nil
		}
		if !passing(err) {
			return fmt.Errorf("kafka: %s: %w", what, err)
		}
		select {
		case <-time.After(rest):
		case <-ctx.Done():
			return fmt.Errorf("kafka: %s: %w, after: %w", what, ctx.Err(), err)
		}
	}
	return consumer.ErrClosed
}

// passing reports whether an error is to be expected while a broker restarts,
// a leader moves or a group rebalances.
func passing(err error) bool {
	_, network := errors.AsType[*net.OpError](err)
	return network || kerr.IsRetriable(err) || kgo.IsRetryableBrokerErr(err) ||
		isAny(err, kerr.RebalanceInProgress, kerr.IllegalGeneration) ||
		errors.Is(err, io.EOF) // on a new connection, the client would blame SASL
}

// isAny is [errors.Is] for several targets.
func isAny(err error, targets ...error) bool {
	return slices.ContainsFunc(targets, func(target error) bool { return errors.Is(err, target) })
}

// A shared lets callers share the answer to a question, provided that it was
// asked after they arrived. So no answer is older than its call.
type shared[T any] struct {
	once   sync.Once
	turn   chan struct{} // full while someone asks; guards what is below asked
	asked  atomic.Int64  // questions begun
	number int64         // of the question that answer belongs to
	answer T
}

// get returns a fresh answer, and calls ask only if nobody else has got one.
func (s *shared[T]) get(ctx context.Context, ask func() (T, error)) (T, error) {
	s.once.Do(func() { s.turn = make(chan struct{}, 1) })
	arrived := s.asked.Load()
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return *new(T), ctx.Err()
	}
	if s.number <= arrived {
		number := s.asked.Add(1)
		answer, err := ask()
		if err != nil {
			return answer, err
		}
		s.number, s.answer = number, answer
	}
	return s.answer, nil
}
