package kafka

import (
	"context"
	"errors"
	"fmt"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"

	"example.com/looptolog/chapters/consumer"
)

// seatWeight is how much a seat holds before fetching stops. It may be passed
// by one fetch.
const seatWeight = 4 << 20

// weight returns about how many bytes of memory a record takes.
func weight(r consumer.Record) int { return 64 + r.Size().Bytes }

// pump moves what the client fetches into the seats, until ctx ends.
func (m *member) pump(ctx context.Context) {
	defer close(m.pumped)
	for ctx.Err() == nil {
		round, interrupt := context.WithCancel(ctx)
		m.change(func() { m.round, m.interrupt = m.round+1, interrupt })
		m.stepOver(round)
		fetches := m.client.PollFetches(round)
		interrupt()
		m.change(func() { fetches.EachPartition(m.receive) })
	}
}

// flush waits until the pump has put down whatever it may be carrying.
func (m *member) flush(ctx context.Context) error {
	var round int
	m.change(func() { round = m.round; m.interrupt() })
	return m.await(ctx, func() bool { return m.round > round })
}

// receive takes in what was fetched for one partition.
func (m *member) receive(p kgo.FetchTopicPartition) {
	s := m.seats[p.Partition]
	_, truncated := errors.AsType[*kgo.ErrDataLoss](p.Err)
	missing := truncated || errors.Is(p.Err, kerr.OffsetOutOfRange)
	if p.Err != nil && !missing && !errors.Is(p.Err, context.Canceled) {
		m.trouble = fmt.Errorf("kafka: %w", p.Err)
	}
	if s == nil || s.stage > taken || s.broken {
		return
	}
	for _, r := range p.Records {
		if r.Attrs.IsControl() {
			s.tail.marker = r.Offset + 1
			continue
		}
		s.tail.record = r.Offset + 1
		at := consumer.Position{Partition: r.Partition, Offset: r.Offset}
		record := consumer.Record{Position: at, Key: string(r.Key), Value: r.Value}
		s.buffer, s.held = append(s.buffer, record), s.held+weight(record)
	}
	if missing {
		s.broken, s.why = true, m.stranded(consumer.ErrTrimmed, p.Partition)
	}
	m.regulate(p.Partition, s)
}

// regulate stops fetching for a seat that is full, until it is half empty.
func (m *member) regulate(id int32, s *seat) {
	switch {
	case !s.full && (s.broken || s.held >= seatWeight):
		s.full = true
		m.client.PauseFetchPartitions(m.only(id))
	case s.full && !s.broken && s.held <= seatWeight/2:
		s.full = false
		m.client.ResumeFetchPartitions(m.only(id))
	}
}
