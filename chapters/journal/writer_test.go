package journal_test

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"example.com/looptolog/chapters/consumer"
	"example.com/looptolog/chapters/journal"
)

var errDisk = errors.New("the disk says no")

// A slowDisk holds each transaction after bbolt has begun to show it, as a slow
// last sync would, until it is sent that sync's result.
type slowDisk chan error

func slow(j *journal.Journal) slowDisk {
	disk := make(slowDisk)
	j.AroundCommit(func(commit func() error) error { return errors.Join(commit(), <-disk) })
	return disk
}

// later makes a call on another goroutine, and lets it get as far as it can.
func later(call func() error) chan error {
	result := make(chan error, 1)
	go func() { result <- call() }()
	synctest.Wait()
	return result
}

func appendLater(j *journal.Journal, size int) chan error {
	return later(func() error { _, err := j.Append(ctx, "k", make([]byte, size)); return err })
}

func TestALoneAppendWaitsForItsSyncAndNoClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j := open(t, newPath(t), 1)
		if !j.Syncs() {
			t.Fatal("bbolt has been told not to sync")
		}
		disk, began := slow(j), time.Now()
		done := appendLater(j, 1)
		if len(done) > 0 {
			t.Fatal("Append returned before its sync")
		}
		disk <- nil
		if check(<-done); time.Since(began) != 0 {
			t.Errorf("Append waited for %v of the clock", time.Since(began))
		}
	})
}

func TestAppendsCommitsAndBurialsShareASync(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j := open(t, newPath(t), 1)
		fill(j, "k", 1, 1)
		m, records := readAll(j)
		disk := slow(j)
		first := appendLater(j, 1)
		rest := []chan error{
			appendLater(j, 1),
			later(func() error { return m.Bury(ctx, consumer.DeadLetter{Record: records[0]}) }),
			later(func() error { return m.Commit(ctx, past(records)) }),
			appendLater(j, 1),
		}
		disk <- nil
		check(<-first)
		disk <- nil
		synctest.Wait()
		for i, done := range rest {
			if len(done) == 0 {
				t.Errorf("change %d arrived during the first sync, and missed the second", i)
			}
		}
		close(disk)
	})
}

func TestAGroupIsBounded(t *testing.T) {
	for _, c := range []struct{ changes, size, want int }{{journal.GroupChanges + 5, 1, journal.GroupChanges}, {6, 1 << 20, 4}} {
		synctest.Test(t, func(t *testing.T) {
			j := open(t, newPath(t), 1)
			disk, got := slow(j), 0
			appendLater(j, 1)
			for range c.changes {
				go j.Submit(c.size, func() { got++ })
			}
			synctest.Wait()
			disk <- nil
			if synctest.Wait(); got != c.want {
				t.Errorf("of %d changes of %d bytes, one group took %d, want %d", c.changes, c.size, got, c.want)
			}
			close(disk)
			synctest.Wait()
		})
	}
}

func TestReadersSeeNothingUnsynced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j := open(t, newPath(t), 1)
		fill(j, "k", 1, 1)
		disk := slow(j)
		appendLater(j, 1)
		m := must(j.Join(ctx))
		if records, end := must(m.Poll(ctx, roomy)).Records, must(j.Extents(ctx))[0].End; len(records) != 1 || end != 1 {
			close(disk)
			t.Fatalf("one record is synced, but a poll read %d and the end is %d", len(records), end)
		}
		disk <- nil
		if records := must(m.Poll(ctx, roomy)).Records; len(records) != 1 || records[0].Offset != 1 {
			t.Errorf("after the sync a poll read %v, want 0/1", records)
		}
	})
}

// A wait for a mutex cannot be seen in a bubble, so this asks the lock.
func TestReadersOfLettersWaitForTheSyncOfALetter(t *testing.T) {
	j := open(t, newPath(t), 1)
	var readable []bool
	j.AroundCommit(func(commit func() error) error {
		defer func() { readable = append(readable, j.LettersReadable()) }()
		return commit()
	})
	must(j.Append(ctx, "k", nil))
	check(must(j.Join(ctx)).Bury(ctx, consumer.DeadLetter{}))
	check(j.Forget(ctx, consumer.Position{}))
	if want := []bool{true, false, false}; !slices.Equal(readable, want) {
		t.Errorf("during an append, a burial and a Forget, letters could be read: %v, want %v", readable, want)
	}
}

func TestACommitThatTimedOutCannotLandInALaterAssignment(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j := open(t, newPath(t), 1)
		fill(j, "k", 2, 1)
		m, records := readAll(j)
		disk, began := slow(j), time.Now()
		wantError(t, "Commit", m.Commit(ctx, consumer.Offsets{0: 1}), context.DeadlineExceeded)
		wantError(t, "Bury", m.Bury(ctx, consumer.DeadLetter{Record: records[1]}), context.DeadlineExceeded)
		if waited := time.Since(began); waited != 2*journal.Patience {
			t.Errorf("the two calls waited for %v", waited)
		}
		check(m.Leave(ctx))
		var batch consumer.Batch
		polled := later(func() (err error) { batch, err = must(j.Join(ctx)).Poll(ctx, roomy); return err })
		close(disk)
		if check(<-polled); batch.Assigned[0] != 1 {
			t.Errorf("the heir began at %d, and then a commit of 1 landed", batch.Assigned[0])
		}
	})
}

func TestAFailedWriteLeavesTheJournalAsItWas(t *testing.T) {
	j := open(t, newPath(t), 1)
	j.AroundCommit(func(func() error) error { return errDisk })
	_, err := j.Append(ctx, "k", nil)
	wantError(t, "an append of which nothing was written", err, errDisk)
	j.AroundCommit(func(commit func() error) error { return commit() })
	if at, err := j.Append(ctx, "k", nil); err != nil || at.Offset != 0 {
		t.Errorf("a write failed and changed nothing, and the next append returned %v, %v; want offset 0 and no error", at, err)
	}
}

func TestAFailedWriteCostsOnlyItsAppends(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j := open(t, newPath(t), 1)
		fill(j, "k", 1, 1)
		m, records := readAll(j)
		disk := make(slowDisk)
		j.AroundCommit(func(commit func() error) error {
			if err := <-disk; err != nil {
				return err
			}
			return commit()
		})
		first, second := appendLater(j, 1), appendLater(j, 1)
		committed := later(func() error { return m.Commit(ctx, past(records)) })
		disk <- errDisk
		disk <- errDisk
		close(disk)
		wantError(t, "the first append", <-first, errDisk)
		wantError(t, "the second", <-second, errDisk)
		wantError(t, "the commit in its group", <-committed, nil)
		if at := must(j.Append(ctx, "k", nil)); at.Offset != 1 {
			t.Errorf("the failed appends used up offsets: the next went to %v", at)
		}
	})
}

func TestAFailedLastSyncStopsTheJournal(t *testing.T) {
	path := newPath(t)
	j := open(t, path, 1)
	must(j.Append(ctx, "k", []byte("safe")))
	tries := 0
	j.AroundCommit(func(commit func() error) error { tries++; return errors.Join(commit(), errDisk) })
	for range 2 {
		_, err := j.Append(ctx, "k", []byte("unsure"))
		wantError(t, "Append", err, journal.ErrUnsure)
		wantError(t, "Append", err, errDisk)
	}
	_, err := j.Extents(ctx)
	wantError(t, "Extents", err, journal.ErrUnsure)
	if check(j.Close()); tries != 1 {
		t.Errorf("it wrote %d times, and should not have trusted the disk after the first", tries)
	}
	if _, records := readAll(open(t, path, 1)); string(records[0].Value) != "safe" {
		t.Errorf("opened again, it holds %v", records)
	}
}

func TestCloseWaitsForTheWriteAndAnswersTruly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := newPath(t)
		j := open(t, path, 1)
		disk := slow(j)
		writing, queued := appendLater(j, 1), appendLater(j, 1)
		closed := later(j.Close)
		if len(closed) > 0 {
			t.Fatal("Close returned during a write")
		}
		close(disk)
		check(errors.Join(<-closed, <-writing))
		want := int64(2)
		if err := <-queued; err != nil {
			wantError(t, "the queued append", err, consumer.ErrClosed)
			want = 1
		}
		if got := must(open(t, path, 1).Extents(ctx))[0].End; got != want {
			t.Errorf("%d appends succeeded, and %d are stored", want, got)
		}
	})
}
