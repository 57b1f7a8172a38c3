// Package memlog is a partitioned log that lives in memory, with one group of
// readers. It can be made to do what Kafka does unasked: leave gaps, delete old
// records, and take partitions away.
package memlog

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"example.com/looptolog/chapters/consumer"
)

// A Log is a [consumer.Log]. It keeps every record until that is trimmed.
type Log struct {
	mu         sync.Mutex
	partitions []partition
	members    []*member             // in order of joining
	dead       []consumer.DeadLetter // in order of position
	changed    chan struct{}         // closed on any change; nil if nobody waits
}

// A partition is some records, and who is reading them.
type partition struct {
	consumer.Extent
	records []consumer.Record
	start   int64 // offsets below it have been trimmed
	seat
}

// New returns an empty log. It panics unless there is at least one partition.
func New(partitions int) *Log {
	if partitions < 1 {
		panic(fmt.Sprintf("memlog: a log cannot have %d partitions", partitions))
	}
	return &Log{partitions: make([]partition, partitions)}
}

// change runs fn under the lock, and then has every poll look again.
func (l *Log) change(fn func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	fn()
	if l.changed != nil {
		close(l.changed)
		l.changed = nil
	}
}

// Append adds a record to its key's partition.
func (l *Log) Append(_ context.Context, key string, value []byte) (consumer.Position, error) {
	return l.AppendTo(consumer.PartitionOf(key, len(l.partitions)), key, value), nil
}

// AppendTo adds a record to a partition of the caller's choosing.
func (l *Log) AppendTo(id int32, key string, value []byte) (at consumer.Position) {
	l.change(func() {
		p := &l.partitions[id]
		at = consumer.Position{Partition: id, Offset: p.End}
		p.records = append(p.records, consumer.Record{Position: at, Key: key, Value: bytes.Clone(value)})
		p.End++
	})
	return at
}

// Skip leaves a gap of n offsets at the end of a partition.
func (l *Log) Skip(id int32, n uint16) {
	l.change(func() { l.partitions[id].End += int64(n) })
}

// Trim deletes the records of a partition that come before a position, whether
// or not they have been read.
func (l *Log) Trim(before consumer.Position) {
	l.change(func() {
		p := &l.partitions[before.Partition]
		p.start = max(p.start, min(before.Offset, p.End))
		kept := p.from(p.start)
		clear(p.records[:len(p.records)-len(kept)]) // or the array would keep their values
		p.records = kept
	})
}

// from returns the records at or after an offset.
func (p *partition) from(offset int64) []consumer.Record {
	i, _ := slices.BinarySearchFunc(p.records, offset, func(r consumer.Record, o int64) int {
		return cmp.Compare(r.Offset, o)
	})
	return p.records[i:]
}

// Extents describes every partition.
func (l *Log) Extents(context.Context) (all []consumer.Extent, _ error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, p := range l.partitions {
		all = append(all, p.Extent)
	}
	return all, nil
}

// DeadLetters returns the first limit of those at or after from.
func (l *Log) DeadLetters(_ context.Context, from consumer.Position, limit int) ([]consumer.DeadLetter, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	i, _ := l.findDead(from)
	rest := l.dead[i:]
	return slices.Clone(rest[:min(max(limit, 0), len(rest))]), nil
}

// Forget removes a dead letter.
func (l *Log) Forget(_ context.Context, at consumer.Position) error {
	l.change(func() {
		if i, found := l.findDead(at); found {
			l.dead = slices.Delete(l.dead, i, i+1)
		}
	})
	return nil
}

// findDead searches the dead letters for a position.
func (l *Log) findDead(at consumer.Position) (i int, found bool) {
	return slices.BinarySearchFunc(l.dead, at, consumer.DeadLetter.Compare)
}
