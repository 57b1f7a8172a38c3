package journal

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/gofrs/flock"
	bolt "go.etcd.io/bbolt"

	"example.com/looptolog/chapters/consumer"
)

// Limits and defaults.
const (
	DefaultPartitions = 8
	MaxPartitions     = 256
	MaxRecord         = 64 << 20 // bytes of key and value together
)

// A Journal is a [consumer.Log] in a file. It is safe from any goroutine.
type Journal struct {
	path, id   string
	partitions int
	lock       *flock.Flock
	db         *bolt.DB
	reserve    reserve
	attempt    int                  // the id of the writer's latest transaction
	commit     func(*bolt.Tx) error // writes and syncs; tests stand in here

	queue   chan *change  // to the writer
	closing chan struct{} // closed by Close
	stopped chan struct{} // closed by the writer, as it ends
	close   func() error
	letters sync.RWMutex // held while a change to dead letters is unsynced

	mu      sync.Mutex    // never held while the file is read or written
	synced  state         // what is known to be on the disk
	err     error         // why the journal has stopped, if it has
	faulted bool          // bbolt panicked, and may still hold its locks
	owner   *member       // who reads every partition; may be nil
	commits int           // how many are queued or being written
	changed chan struct{} // closed on any change; nil if nobody waits
}

// A state is the journal's account of what it holds. The records of a partition
// are exactly those from Committed up to End.
type state struct {
	extents []consumer.Extent
	dead    int64 // how many dead letters there are
}

// ID returns ten lower-case letters and digits, chosen when the file was made.
func (j *Journal) ID() string { return j.id }

// Append returns once the record is on the disk. If ctx ends first, the record
// may still be stored.
func (j *Journal) Append(
	ctx context.Context, key string, value []byte,
) (consumer.Position, error) {
	if size := len(key) + len(value); size > MaxRecord {
		return consumer.Position{}, fmt.Errorf(
			"%w: %d bytes, and the limit is %d", ErrTooLarge, size, MaxRecord)
	}
	at := consumer.Position{Partition: consumer.PartitionOf(key, j.partitions)}
	body := encodeRecord(key, value)
	add := func(tx *bolt.Tx, s *state) error {
		extent := &s.extents[at.Partition]
		at.Offset = extent.End
		extent.End++
		records := tx.Bucket(recordBucket)
		records.FillPercent = 1 // nothing is ever inserted behind a record
		return put(records, keyOf(at), body)
	}
	err := j.submit(ctx, &change{kind: appending, size: len(body), apply: add})
	if err != nil {
		return consumer.Position{}, err
	}
	return at, nil
}

// Extents describes every partition. It does not touch the file.
func (j *Journal) Extents(context.Context) ([]consumer.Extent, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.err != nil {
		return nil, j.err
	}
	return slices.Clone(j.synced.extents), nil
}

// update runs fn under the lock, and then has every poll look again.
func (j *Journal) update(fn func()) {
	j.mu.Lock()
	defer j.mu.Unlock()
	fn()
	if j.changed != nil {
		close(j.changed)
		j.changed = nil
	}
}

// failure returns the reason that the journal has stopped, or nil.
func (j *Journal) failure() error {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.err
}

// Close waits for the writer, and lets go of the file. A change that is still
// queued is either stored or refused. Close may be called more than once.
func (j *Journal) Close() error { return j.close() }

// shut is the work of Close.
func (j *Journal) shut() error {
	close(j.closing)
	<-j.stopped
	j.storeFreeList()
	var fault error
	j.update(func() {
		if j.faulted {
			fault = j.err
		}
		j.err = consumer.ErrClosed
	})
	if fault != nil {
		// Closing the database could wait for ever for one of its locks.
		return errors.Join(fault, j.reserve.file.Close(), j.lock.Unlock())
	}
	return errors.Join(j.db.Close(), j.reserve.file.Close(), j.lock.Unlock())
}
