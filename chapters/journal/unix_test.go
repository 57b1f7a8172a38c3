//go:build linux || darwin

package journal_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"testing/synctest"

	"example.com/looptolog/chapters/consumer"
	"example.com/looptolog/chapters/journal"
)

// limitFiles makes this process's writes fail beyond an offset in any file.
func limitFiles(size uint64) (lift func()) {
	var was syscall.Rlimit
	check(syscall.Getrlimit(syscall.RLIMIT_FSIZE, &was))
	check(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: size, Max: was.Max}))
	return func() { check(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &was)) }
}

func TestAFullDiskLosesNothingAndRecovers(t *testing.T) {
	if sweep(t); childPath == "" {
		runChild(t, newPath(t))
		return
	}
	lift := limitFiles(5000)
	_, err := journal.Open(childPath, journal.Options{})
	lift()
	wantError(t, "creation on a full disk", err, syscall.EFBIG)

	// First the file cannot grow. Then it has grown, but its end cannot be
	// written, which is how a sparse file meets a full disk.
	j := open(t, childPath, 1)
	value, accepted := bytes.Repeat([]byte("v"), 1000), 0
	for _, limit := range []uint64{256 << 10, 400 << 10} {
		lift := limitFiles(limit)
		for failures := 0; failures < 5; {
			if _, err := j.Append(ctx, "k", value); err == nil {
				accepted++
			} else if failures++; !errors.Is(err, syscall.EFBIG) {
				t.Errorf("%q does not give the cause", err)
			}
		}
		lift()
		must(j.Append(ctx, "k", value))
		accepted++
	}
	check(j.Close())

	// With no room to grow, it still opens, and commits make room.
	defer limitFiles(uint64(must(os.Stat(childPath)).Size()))()
	j = open(t, childPath, 1)
	for err = nil; err == nil; accepted++ {
		_, err = j.Append(ctx, "k", value)
	}
	m, records := readAll(j)
	if accepted--; len(records) != accepted {
		t.Fatalf("%d appends succeeded, and %d are stored", accepted, len(records))
	}
	check(m.Commit(ctx, past(records[:len(records)*3/4])))
	must(j.Append(ctx, "k", value))
}

func TestAFullJournalCanBuryAndCommitOneAtATime(t *testing.T) {
	if sweep(t); childPath == "" {
		runChild(t, newPath(t))
		return
	}
	// The last file is big enough to store its list of free pages.
	for size, limit := range map[int]uint64{3000: 2 << 20, 9000: 2 << 20, 30_000: 2 << 20, 20_000: 12 << 20} {
		lift := limitFiles(limit)
		j := open(t, fmt.Sprint(childPath, size), 4)
		j.SkipSyncs()
		for i, failures := 0, 0; failures < 20; i++ {
			if _, err := j.Append(ctx, fmt.Sprint(i), make([]byte, size)); err != nil {
				failures++
			}
		}
		m, records := readAll(j)
		for i, r := range records {
			if i < 4 {
				wantError(t, "a burial", m.Bury(ctx, consumer.DeadLetter{Record: r}), nil)
			}
			wantError(t, "a commit", m.Commit(ctx, past(records[i:i+1])), nil)
		}
		must(j.Append(ctx, "k", make([]byte, size)))
		lift()
	}
}

// Records of this size leave much of each page empty. If that were overlooked, a
// big group would run into the reserve, and bbolt would fail in its own words.
func TestABigGroupIsRefusedBeforeItSpendsTheReserve(t *testing.T) {
	if sweep(t); childPath == "" {
		runChild(t, newPath(t))
		return
	}
	defer limitFiles(1700 << 10)()
	synctest.Test(t, func(t *testing.T) {
		j := open(t, childPath, 1)
		disk := slow(j)
		appendLater(j, 1)
		var results []chan error
		for range 1000 {
			results = append(results, appendLater(j, 1400))
		}
		close(disk)
		for _, result := range results {
			wantError(t, "an append", <-result, syscall.EFBIG)
		}
	})
}

func TestAFileIsNeverLeftNeedingRoomToBeMapped(t *testing.T) {
	if sweep(t); childPath == "" {
		runChild(t, newPath(t))
		return
	}
	journal.GrowAsOnWindows(t)
	defer limitFiles(700 << 10)()
	j := open(t, childPath, 1)
	var err error
	for err == nil {
		_, err = j.Append(ctx, "k", make([]byte, 10_000))
	}
	if size := must(os.Stat(childPath)).Size(); !errors.Is(err, syscall.EFBIG) || size != 512<<10 {
		t.Errorf("with room for 700 KiB, appends ended with %q at %d bytes, want the largest mapping that fits", err, size)
	}
}

func TestAFileCopiedOverAnOpenJournalStopsIt(t *testing.T) {
	path, _ := sample(t)
	backup := must(os.ReadFile(path))
	j := open(t, path, 0)
	for range 3 {
		must(j.Append(ctx, "k", nil))
	}
	overwrite(path, backup)
	_, err := j.Append(ctx, "k", nil)
	wantError(t, "Append", err, journal.ErrDamaged)
	if j.Close(); !bytes.Equal(must(os.ReadFile(path)), backup) {
		t.Error("the journal wrote to a file that was no longer its own")
	}
}

func TestOnlyTheOwnerMayRead(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0))
	path := filepath.Join(t.TempDir(), "new", "journal")
	open(t, path, 1)
	for name, want := range map[string]os.FileMode{path: 0o600, path + ".lock": 0o600, filepath.Dir(path): 0o700} {
		if got := must(os.Stat(name)).Mode().Perm(); got != want {
			t.Errorf("%s has mode %v, want %v", name, got, want)
		}
	}
}

func TestALinkIsNotAWayRoundTheLock(t *testing.T) {
	path, link := newPath(t), newPath(t)
	check(os.Symlink(path, link))
	_, err := journal.Open(link, journal.Options{})
	wantError(t, "opening a link to a disk that is not mounted", err, os.ErrNotExist)
	open(t, path, 1)
	refused(t, link, 0, journal.ErrInUse)
}

func TestDamageWhileOpenStopsOnlyItsPartition(t *testing.T) {
	path := newPath(t)
	j := open(t, path, 2)
	for _, value := range []string{"before", "target", "after"} {
		must(j.Append(ctx, keyFor(0, 2), []byte(value)))
	}
	spoil(path, "target", "tarjet")
	m := must(j.Join(ctx))
	batch, err := m.Poll(ctx, roomy)
	if wantError(t, "Poll", err, journal.ErrDamaged); len(batch.Records) != 1 {
		t.Errorf("it read %v, want only the record before the damage", batch.Records)
	}
	at := must(j.Append(ctx, keyFor(1, 2), nil))
	if records := must(m.Poll(ctx, roomy)).Records; len(records) != 1 || records[0].Position != at {
		t.Errorf("the next poll read %v, want only %v", records, at)
	}
	wantError(t, "a commit past the damage", m.Commit(ctx, consumer.Offsets{0: 2}), journal.ErrPosition)
}

func TestTruncationWhileOpenIsAnErrorAndNotASignal(t *testing.T) {
	sweep(t)
	for _, size := range []int64{0, 2 * page} {
		for _, writeFirst := range []bool{false, true} {
			path, _ := sample(t)
			j := open(t, path, 0)
			m := must(j.Join(ctx))
			check(os.Truncate(path, size))
			if writeFirst {
				_, err := j.Append(ctx, "k", nil)
				wantError(t, "Append", err, journal.ErrDamaged)
			}
			_, err := m.Poll(ctx, roomy)
			wantError(t, "Poll", err, journal.ErrDamaged)
			wantError(t, "Close", j.Close(), journal.ErrDamaged)
		}
	}
}
