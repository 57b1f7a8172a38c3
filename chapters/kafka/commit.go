package kafka

import (
	"cmp"
	"context"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"

	"example.com/looptolog/chapters/consumer"
)

// Commit stores offsets. It waits out a rebalance, for as long as each
// partition stays in the seat that it had at the first attempt.
func (m *member) Commit(ctx context.Context, next consumer.Offsets) error {
	seats := map[int32]*seat{}
	return m.log.persist(ctx, "commit", func(ctx context.Context) error {
		name, generation := m.client.GroupMetadata() // before the check
		if !m.owns(next, seats) {
			return consumer.ErrNotOwner
		}
		return m.store(ctx, name, generation, next)
	})
}

// owns reports whether each partition is ours, in the seat where it was first
// seen. It keeps those in seen.
func (m *member) owns(next consumer.Offsets, seen map[int32]*seat) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	for id := range next {
		s := m.seats[id]
		seen[id] = cmp.Or(seen[id], s)
		if s == nil || s.stage == offered || s != seen[id] {
			return false
		}
	}
	return true
}

// store sends a commit that is good only in one generation of the group. The
// client's own commit would wait for a rebalance and take the new generation,
// which would carry it past our check.
func (m *member) store(ctx context.Context, name string, generation int32, next consumer.Offsets) error {
	if len(next) == 0 {
		return nil
	}
	topic := kmsg.OffsetCommitRequestTopic{Topic: m.log.config.Topic, TopicID: m.log.topicID}
	for id, offset := range next {
		part := kmsg.NewOffsetCommitRequestTopicPartition()
		part.Partition, part.Offset = id, m.pastMarkers(id, offset)
		topic.Partitions = append(topic.Partitions, part)
	}
	request := kmsg.NewPtrOffsetCommitRequest()
	request.Group, request.MemberID, request.Generation = m.log.config.Group, name, generation
	request.Topics = []kmsg.OffsetCommitRequestTopic{topic}
	response, err := request.RequestWith(ctx, m.client)
	if err != nil {
		return err
	}
	for _, topic := range response.Topics {
		for _, part := range topic.Partitions {
			err = cmp.Or(err, kerr.ErrorForCode(part.ErrorCode))
		}
	}
	return err
}
