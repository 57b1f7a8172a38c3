package journal

import (
	"context"
	"testing"

	bolt "go.etcd.io/bbolt"
)

const (
	Patience     = patience
	GroupChanges = groupChanges
)

// AroundCommit has fn stand in for the commit of each transaction. Call it while
// the journal is idle.
func (j *Journal) AroundCommit(fn func(commit func() error) error) {
	j.commit = func(tx *bolt.Tx) error { return fn(tx.Commit) }
}

// SkipSyncs is for tests that need many transactions, and never crash.
func (j *Journal) SkipSyncs() { j.db.NoSync = true }

// Syncs reports whether bbolt has been left to sync each commit, and each growth.
func (j *Journal) Syncs() bool { return !j.db.NoSync && !j.db.NoGrowSync }

// Submit hands the writer a change that claims a size, and only calls applied.
func (j *Journal) Submit(size int, applied func()) {
	apply := func(*bolt.Tx, *state) error { applied(); return nil }
	j.submit(context.Background(), &change{kind: lettering, size: size, apply: apply})
}

// Queued returns how many changes are waiting for the writer.
func (j *Journal) Queued() int { return len(j.queue) }

// LettersReadable reports whether DeadLetters could go ahead at once.
func (j *Journal) LettersReadable() bool {
	free := j.letters.TryRLock()
	if free {
		j.letters.RUnlock()
	}
	return free
}

// StoresFreeList reports whether the latest transaction stored that list.
func (j *Journal) StoresFreeList() bool { return !j.db.NoFreelistSync }

// GrowAsOnWindows has files grow in that system's steps, until the test ends.
func GrowAsOnWindows(t *testing.T) {
	was := longAsMapping
	t.Cleanup(func() { longAsMapping = was })
	longAsMapping = true
}

// Put stores a value with a sound checksum.
var Put = put

// WatchFolders calls fn before each sync of a folder, until the test ends.
func WatchFolders(t *testing.T, fn func(path string) error) {
	real := syncFolder
	t.Cleanup(func() { syncFolder = real })
	syncFolder = func(path string) error {
		if err := fn(path); err != nil {
			return err
		}
		return real(path)
	}
}
