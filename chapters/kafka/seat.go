package kafka

import (
	"context"
	"slices"

	"github.com/twmb/franz-go/pkg/kgo"

	"example.com/looptolog/chapters/consumer"
)

// A seat is one assignment of one partition. A partition that comes back gets
// a new seat, so nothing is left over from the last time.
type seat struct {
	stage  stage
	from   int64             // where reading began
	buffer []consumer.Record // fetched, and yet to be polled
	held   int               // the buffer's weight
	paused bool              // by the consumer: Poll passes it over
	full   bool              // by us: the client does not fetch it
	broken bool              // nothing more will be fetched
	why    error             // it is broken, until Poll has said so
	tail   tail              // for other writers' transactions
}

// A stage says what the consumer has heard of a seat. It only goes forward.
type stage uint8

const (
	offered  stage = iota // Poll has yet to report it as assigned
	taken                 // it gives records
	recalled              // Poll has yet to report it as revoked
	revoked               // it waits for Release
)

// byTopic is how franz-go names partitions.
type byTopic = map[string][]int32

// starts is how franz-go says where reading begins.
type starts = map[string]map[int32]kgo.Offset

// onAssigned is called when the client has looked up the commits of its new
// partitions, and before it fetches from them.
func (m *member) onAssigned(ctx context.Context, all starts) (starts, error) {
	offsets := all[m.log.config.Topic]
	if err := m.flush(ctx); err != nil {
		return nil, err
	}
	forgotten, err := m.anchor(ctx, offsets)
	if err != nil {
		return nil, err
	}
	if err := m.log.mark(ctx, offsets); err != nil {
		return nil, err
	}
	m.change(func() {
		for id, offset := range offsets {
			from := offset.EpochOffset().Offset
			s := &seat{from: from, tail: tail{record: from, finished: from}}
			if forgotten[id] {
				s.broken, s.why = true, m.stranded(ErrForgotten, id)
			}
			m.seats[id] = s
			m.client.ResumeFetchPartitions(m.only(id)) // if the last was full
		}
	})
	return all, nil
}

// onRevoked holds up the handover of some partitions until each is released.
func (m *member) onRevoked(ctx context.Context, _ *kgo.Client, gone byTopic) {
	ids := gone[m.log.config.Topic]
	m.change(func() {
		for _, id := range ids {
			if s := m.seats[id]; s != nil && s.stage == taken {
				s.stage, s.buffer = recalled, nil
			} else {
				delete(m.seats, id) // the consumer never knew of it
			}
		}
	})
	m.await(ctx, func() bool {
		return !slices.ContainsFunc(ids, func(id int32) bool {
			return m.seats[id] != nil
		})
	})
}

// Release hands over a revoked partition.
func (m *member) Release(id int32) {
	m.change(func() {
		if s := m.seats[id]; s != nil && s.stage == revoked {
			delete(m.seats, id)
		}
	})
}

// onLost is called when the group has gone on without us, or may have.
func (m *member) onLost(context.Context, *kgo.Client, byTopic) {
	m.change(func() {
		for id, s := range m.seats {
			if s.stage != offered {
				m.lost = append(m.lost, id)
			}
		}
		clear(m.seats)
	})
}

// only names one partition of the topic.
func (m *member) only(id int32) byTopic { return byTopic{m.log.config.Topic: {id}} }
