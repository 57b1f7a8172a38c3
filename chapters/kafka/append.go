package kafka

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"

	"example.com/looptolog/chapters/consumer"
)

// MaxRecord is the most bytes that a key and value may have together. It leaves
// room for Kafka's framing within a broker's default limit.
const MaxRecord = 999_000

// maxBatch is the most that we send to a partition at once.
const maxBatch = 1_000_000

// ErrUnknown is wrapped by an [Log.Append] that may have stored its record, or
// may yet. After any other error the record is not in the log.
var ErrUnknown = errors.New("kafka: the outcome is unknown")

// ErrTooLarge is wrapped by an [Log.Append] of more than [MaxRecord] bytes, or
// more than the topic takes.
var ErrTooLarge = errors.New("kafka: the record is too large")

// producing returns the options of the client that writes. It is idempotent and
// waits for all replicas that are in sync, as franz-go does by default.
func (l *Log) producing() []kgo.Opt {
	c := &l.config
	return []kgo.Opt{
		kgo.RecordPartitioner(kgo.BasicConsistentPartitioner(c.partitioner)),
		kgo.ProducerLinger(0),
		kgo.RecordDeliveryTimeout(c.Timeout),
		kgo.UnknownTopicRetries(-1), // news of a new topic spreads slowly
		kgo.MaxBufferedBytes(256 << 20),
		kgo.ProducerBatchMaxBytesFn(func(topic string) int32 {
			if topic == c.Topic {
				return l.batchBytes
			}
			return maxLetter
		}),
	}
}

// partitioner places records as Kafka's Java producer does, by the murmur2 hash
// of the key. Dead letters all go to partition 0.
func (c *Config) partitioner(topic string) func(*kgo.Record, int) int {
	if topic == c.Topic {
		return kgo.StickyKeyPartitioner(nil).ForTopic(topic).Partition
	}
	return func(*kgo.Record, int) int { return 0 }
}

// Append returns once every replica that is in sync has the record, or when the
// context ends or [Config.Timeout] has passed.
func (l *Log) Append(ctx context.Context, key string, value []byte) (consumer.Position, error) {
	if size := len(key) + len(value); size > MaxRecord {
		return consumer.Position{}, fmt.Errorf("%w: %d bytes, and the limit is %d", ErrTooLarge, size, MaxRecord)
	}
	// The key is never nil, which would mean "any partition".
	r := &kgo.Record{Topic: l.config.Topic, Key: []byte(key), Value: bytes.Clone(value)}
	if err := l.produce(ctx, r); err != nil {
		return consumer.Position{}, err
	}
	return consumer.Position{Partition: r.Partition, Offset: r.Offset}, nil
}

// produce writes a record. After an error, the client may still be using it.
func (l *Log) produce(ctx context.Context, r *kgo.Record) error {
	if l.life.Err() != nil {
		return consumer.ErrClosed
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, l.config.Timeout)
	defer cancel()
	result := make(chan error, 1)
	l.client.TryProduce(l.life, r, func(_ *kgo.Record, err error) {
		result <- err
	})
	var err error
	select {
	case err = <-result:
	case <-ctx.Done():
		err = ctx.Err()
	}
	switch {
	case err == nil:
		return nil
	case isAny(err, kerr.MessageTooLarge, kerr.RecordListTooLarge):
		return fmt.Errorf("%w for %s: %w", ErrTooLarge, r.Topic, err)
	case errors.Is(err, kgo.ErrMaxBuffered):
		return fmt.Errorf("kafka: the brokers are not keeping up: %w", err)
	}
	return fmt.Errorf("%w: %w", ErrUnknown, err)
}
