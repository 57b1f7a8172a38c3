package journal

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"
	bolt "go.etcd.io/bbolt"

	"example.com/looptolog/chapters/consumer"
)

// Salvage copies the sound records and dead letters of a closed journal into a
// new one, and returns an account of what was wrong, lost and saved. It only
// reads the old file. Records keep their order but not their offsets, so the
// new journal has an id of its own.
func Salvage(from, to string) (account []string, _ error) {
	if err := cmp.Or(checkRequest(from, 0), checkRequest(to, 0)); err != nil {
		return nil, err
	}
	db, err := openBolt(from, true) // which keeps writers out
	if err != nil {
		return nil, fmt.Errorf("journal %s: %w", from, err)
	}
	defer db.Close()
	r := remains{entries: map[string][]entry{}}
	if err := (survey{fault: r.fault, entry: r.keep}).walk(from, db.Info().PageSize); err != nil {
		return nil, fmt.Errorf("journal %s: %w", from, err)
	}

	lock := flock.New(to + ".lock")
	if got, err := lock.TryLock(); !got {
		return nil, fmt.Errorf("journal %s: %w", to, cmp.Or(err, ErrInUse))
	}
	defer lock.Unlock()
	if _, err := os.Lstat(to); !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("journal %s: %w", to, cmp.Or(err, fs.ErrExist))
	}
	if err := create(to, r.rebuild); err != nil {
		return nil, fmt.Errorf("copying %s to %s: %w", from, to, err)
	}
	return r.account, syncFolder(filepath.Dir(to))
}

// An entry is a key and its value, checksum included.
type entry struct{ key, value []byte }

// The remains of a journal are those of its entries that pass their checksums.
type remains struct {
	entries map[string][]entry // by bucket, in the order of the tree
	account []string
}

// note adds a line to the account.
func (r *remains) note(format string, args ...any) {
	r.account = append(r.account, fmt.Sprintf(format, args...))
}

// fault notes some damage, and has the survey go on.
func (r *remains) fault(err error) error {
	r.note("%s", strings.TrimPrefix(err.Error(), ErrDamaged.Error()+": "))
	return nil
}

// keep takes an entry if it is sound. The others will show as gaps.
func (r *remains) keep(bucket string, key, value []byte) {
	if checkEntry(bucket, key, value) == nil {
		r.entries[bucket] = append(r.entries[bucket], entry{key, value})
	}
}

// head returns a value from the first bucket, or nil.
func (r *remains) head(key []byte) []byte {
	for _, e := range r.entries[string(headBucket)] {
		if bytes.Equal(e.key, key) {
			return e.value
		}
	}
	return nil
}

// rebuild fills a new database. Each partition starts where the old one ended,
// so that no record takes the position of a dead letter.
func (r *remains) rebuild(tx *bolt.Tx) error {
	_, old, err := decodeHead(r.head)
	if err != nil {
		return err
	}
	if err := furnish(tx, len(old.extents)); err != nil {
		return err
	}
	var next state
	for id, was := range old.extents {
		now, err := r.copyPartition(tx.Bucket(recordBucket), int32(id), was)
		if err != nil {
			return err
		}
		next.extents = append(next.extents, now)
	}
	dead := tx.Bucket(deadBucket)
	for _, e := range r.entries[string(deadBucket)] {
		if dead.Get(e.key) == nil {
			if err := dead.Put(e.key, e.value); err != nil {
				return err
			}
			next.dead++
		}
	}
	r.note("saved %d of %d records and %d of %d dead letters", next.waiting(), old.waiting(), next.dead, old.dead)
	return putState(tx, next)
}

// copyPartition stores a partition's records, and notes the gaps among them.
func (r *remains) copyPartition(to *bolt.Bucket, id int32, was consumer.Extent) (consumer.Extent, error) {
	now, want := consumer.Extent{Committed: was.End, End: was.End}, was.Committed
	reach := func(offset int64) {
		if offset > want {
			r.note("lost records %d/%d to %[1]d/%[3]d", id, want, offset-1)
		}
		want = offset + 1
	}
	to.FillPercent = 1
	for _, e := range r.entries[string(recordBucket)] {
		if at := positionOf(e.key); at.Partition == id && want <= at.Offset && at.Offset < was.End {
			reach(at.Offset)
			at.Offset = now.End
			if err := put(to, keyOf(at), slices.Clip(unseal(e.key, e.value))); err != nil {
				return now, err
			}
			now.End++
		}
	}
	reach(was.End)
	return now, nil
}

// waiting returns how many records there are.
func (s state) waiting() (n int64) {
	for _, e := range s.extents {
		n += e.Lag()
	}
	return n
}
