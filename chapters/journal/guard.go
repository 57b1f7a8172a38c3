package journal

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"example.com/looptolog/chapters/consumer"
)

// within runs fn in a transaction, which is rolled back unless fn commits it.
// If the file has been spoilt since it was opened, bbolt may panic or touch
// memory that is no longer mapped. That stops the journal, not the process.
func (j *Journal) within(writable bool, fn func(*bolt.Tx) error) (err error) {
	if err := j.failure(); err != nil {
		return err
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = j.stop(damage("%v", cause))
			j.update(func() { j.faulted = true })
		}
	}()
	tx, err := j.db.Begin(writable)
	if errors.Is(err, bolterrors.ErrDatabaseNotOpen) {
		return consumer.ErrClosed
	} else if err != nil {
		return err
	}
	defer tx.Rollback()
	if writable {
		if err := j.tend(tx); err != nil {
			return err
		}
	}
	return fn(tx)
}

// stop has every later call fail, and returns the error with the file's name.
func (j *Journal) stop(why error) error {
	err := fmt.Errorf("%s: %w", j.path, why)
	j.update(func() { j.err = cmp.Or(j.err, err) })
	return err
}

// damage returns an [ErrDamaged] that says what was found.
func damage(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrDamaged, fmt.Sprintf(format, args...))
}
