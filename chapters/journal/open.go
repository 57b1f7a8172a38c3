package journal

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

// Options are the settings of [Open].
type Options struct {
	// Partitions is fixed when the file is made. Zero means what the file
	// says, or [DefaultPartitions] for a new one.
	Partitions int
}

// Open opens a journal, making it and its folders if need be. It reads the whole
// file first, and changes nothing in one that it refuses. Beside the file it
// keeps an empty one, whose name ends in ".lock".
func Open(path string, options Options) (*Journal, error) {
	j := &Journal{
		path:    path,
		lock:    flock.New(path + ".lock"),
		commit:  (*bolt.Tx).Commit,
		queue:   make(chan *change, groupChanges),
		closing: make(chan struct{}),
		stopped: make(chan struct{}),
	}
	if err := j.open(options.Partitions); err != nil {
		j.lock.Unlock()
		return nil, fmt.Errorf("journal %s: %w", path, err)
	}
	j.close = sync.OnceValue(j.shut)
	go j.write()
	return j, nil
}

// open takes the lock, checks the file, and only then opens it for writing.
func (j *Journal) open(partitions int) (err error) {
	if err := checkRequest(j.path, partitions); err != nil {
		return err
	}
	folder := filepath.Dir(j.path)
	if err := makeFolder(folder); err != nil {
		return err
	}
	if got, err := j.lock.TryLock(); !got {
		return cmp.Or(err, ErrInUse)
	}
	if _, err := os.Lstat(j.path); errors.Is(err, fs.ErrNotExist) {
		empty := func(tx *bolt.Tx) error { return furnish(tx, cmp.Or(partitions, DefaultPartitions)) }
		if err := create(j.path, empty); err != nil {
			return err
		}
	}
	if err := j.inspect(); err != nil {
		return err
	}
	if j.partitions = len(j.synced.extents); partitions != 0 && partitions != j.partitions {
		return fmt.Errorf("%w: the file has %d, and %d were asked for", ErrPartitions, j.partitions, partitions)
	}
	if j.db, err = openBolt(j.path, false); err != nil {
		return err
	}
	// The last process may have been killed between a write and its sync.
	if err = errors.Join(j.db.Sync(), syncFolder(folder)); err == nil {
		j.reserve.file, err = os.OpenFile(j.path, os.O_WRONLY, 0)
	}
	if err != nil {
		j.db.Close()
		return err
	}
	return j.db.View(func(tx *bolt.Tx) error {
		shed(tx) // whatever bbolt touched in looking for free pages
		j.attempt = tx.ID()
		return nil
	})
}

// checkRequest refuses what could never be a journal, before anything is made.
func checkRequest(path string, partitions int) error {
	if partitions < 0 || partitions > MaxPartitions {
		return fmt.Errorf("%w: %d is not from 1 to %d", ErrPartitions, partitions, MaxPartitions)
	}
	_, name := filepath.Split(path)
	if info, err := os.Stat(path); name == "" || err == nil && !info.Mode().IsRegular() {
		return errors.New("the path must name an ordinary file")
	}
	return nil
}

// inspect checks all of the file, without the right to write to it.
func (j *Journal) inspect() error {
	db, err := openBolt(j.path, true)
	if err != nil {
		return err
	}
	defer db.Close()
	var a audit
	if err := checkPages(j.path, db.Info().PageSize, a.entry); err != nil {
		return err
	}
	return db.View(func(tx *bolt.Tx) (err error) {
		if j.id, j.synced, err = readHead(tx); err != nil {
			return err
		}
		return a.verdict(tx, j.synced)
	})
}

// openBolt opens a database, and puts bbolt's refusals into our terms.
func openBolt(path string, readOnly bool) (*bolt.DB, error) {
	if info, err := os.Stat(path); err == nil && info.Size() < 2*pageSize {
		return nil, damage("it has only %d bytes", info.Size())
	}
	db, err := bolt.Open(path, 0o600, &bolt.Options{
		ReadOnly: readOnly,
		PageSize: pageSize,
		Timeout:  time.Nanosecond, // for bbolt's own lock; zero waits for ever

		NoFreelistSync: true, // until [Journal.tend] says otherwise
	})
	switch {
	case errors.Is(err, bolterrors.ErrTimeout):
		return nil, ErrInUse
	case errors.Is(err, bolterrors.ErrInvalid), errors.Is(err, bolterrors.ErrChecksum), errors.Is(err, bolterrors.ErrVersionMismatch):
		return nil, damage("%v", err)
	}
	return db, err
}
