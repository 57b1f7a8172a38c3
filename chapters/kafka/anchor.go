package kafka

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"

	"github.com/twmb/franz-go/pkg/kgo"

	"example.com/looptolog/chapters/consumer"
)

// ErrForgotten comes from a poll, once, for a partition whose commit has
// expired or been deleted. It yields nothing, and not everything over again.
var ErrForgotten = errors.New("kafka: the group's offset is gone")

// A mark, among the dead letters, says that a partition has had a commit.
const (
	markFormat = "%s/%d/begun" // its key: the log's id, and the partition
	markValue  = "v1\n"
)

// anchor gives each partition that has no commit its first offset, and commits
// that, so that it will be noticed if records are deleted before the first is
// finished. It commits nothing for those that once had one, and returns them.
func (m *member) anchor(ctx context.Context, offsets map[int32]kgo.Offset) (forgotten map[int32]bool, err error) {
	fresh := maps.Clone(offsets)
	maps.DeleteFunc(fresh, func(_ int32, o kgo.Offset) bool { return o.EpochOffset().Offset >= 0 })
	if len(fresh) == 0 {
		return nil, nil
	}
	l, forgotten := m.log, map[int32]bool{}
	return forgotten, l.persist(ctx, "starting the group", func(ctx context.Context) error {
		if err := l.catchUp(ctx); err != nil {
			return err
		}
		first, err := bounds(ctx, l.admin.ListStartOffsets, l.config.Topic)
		if err != nil {
			return err
		}
		next := consumer.Offsets{}
		for id := range fresh {
			offsets[id] = kgo.NewOffset().At(first[id])
			if _, forgotten[id] = l.dead.marked.Load(id); !forgotten[id] {
				next[id] = first[id]
			}
		}
		name, generation := m.client.GroupMetadata()
		return m.store(ctx, name, generation, next)
	})
}

// mark notes that some partitions have commits. It is done at each assignment,
// in case the last owner died first; compaction takes away the repeats.
func (l *Log) mark(ctx context.Context, partitions map[int32]kgo.Offset) error {
	var writing sync.WaitGroup
	failures := make(chan error, len(partitions))
	for id := range partitions {
		writing.Go(func() {
			r := &kgo.Record{Topic: l.config.deadTopic(), Key: l.markKey(id), Value: []byte(markValue)}
			if err := l.produce(ctx, r); err != nil {
				failures <- err
			}
		})
	}
	writing.Wait()
	close(failures)
	return <-failures
}

// markKey returns the key of a partition's mark.
func (l *Log) markKey(partition int32) []byte { return fmt.Appendf(nil, markFormat, l.id, partition) }

// parseMark returns the partition that a key marks, if it is a mark of ours.
func (l *Log) parseMark(key []byte) (partition int32, ok bool) {
	_, err := fmt.Sscanf(string(key), l.id+"/%d/begun", &partition)
	return partition, err == nil && bytes.Equal(key, l.markKey(partition))
}

// stranded returns the error for a partition that only a person can restart.
func (m *member) stranded(why error, id int32) error {
	c := &m.log.config
	return fmt.Errorf("%w, so %[2]s:%[3]d has stopped; to go on, stop the group's members and run "+
		"kafka-consumer-groups.sh --bootstrap-server %[4]s --group %[5]s --topic %[2]s:%[3]d --reset-offsets --execute, "+
		"with --to-earliest to run every record that is left, or --to-offset N to begin at N",
		why, c.Topic, id, c.Brokers[0], c.Group)
}
