package kafka

// Another program may write to the topic in transactions. Each ends with a
// marker, which takes an offset and is no record, and the consumer commits only
// as far as its last record. Left at that, an idle partition would show a lag
// for ever, and would seem to have lost a job when the marker was trimmed.

import (
	"context"

	"example.com/looptolog/chapters/consumer"
)

// A tail is how far a seat has got with the end of its partition.
type tail struct {
	record   int64 // just past the last record that was fetched
	marker   int64 // just past the last marker
	finished int64 // what the consumer last asked to commit
	stepped  int64 // the last marker that stepOver has dealt with
}

// idle reports whether there are markers after the consumer's commit, and
// nothing else.
func (t tail) idle() bool { return t.finished == t.record && t.record < t.marker }

// pastMarkers notes a commit, and moves it over any markers that come next.
func (m *member) pastMarkers(id int32, offset int64) int64 {
	m.mu.Lock()
	defer m.mu.Unlock()
	if s := m.seats[id]; s != nil {
		if s.tail.finished = offset; s.tail.idle() {
			return s.tail.marker
		}
	}
	return offset
}

// stepOver repeats the consumer's commit wherever markers have come since. The
// pump calls it, so no record can arrive meanwhile and be committed first.
func (m *member) stepOver(ctx context.Context) {
	m.log.persist(ctx, "commit", func(ctx context.Context) error {
		name, generation := m.client.GroupMetadata() // before the check
		next, seats := consumer.Offsets{}, []*seat(nil)
		m.mu.Lock()
		for id, s := range m.seats {
			if s.tail.idle() && s.tail.stepped < s.tail.marker {
				next[id], seats = s.tail.finished, append(seats, s)
			}
		}
		m.mu.Unlock()
		if err := m.store(ctx, name, generation, next); err != nil {
			return err // and the next round tries again
		}
		m.mu.Lock()
		defer m.mu.Unlock()
		for _, s := range seats {
			s.tail.stepped = s.tail.marker
		}
		return nil
	})
}
