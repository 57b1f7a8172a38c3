package journal_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	bolt "go.etcd.io/bbolt"

	"example.com/looptolog/chapters/consumer"
	"example.com/looptolog/chapters/journal"
)

// refused checks that Open fails, names the file, and leaves it as it was.
func refused(t *testing.T, path string, partitions int, want error) {
	t.Helper()
	before := must(os.ReadFile(path))
	_, err := journal.Open(path, journal.Options{Partitions: partitions})
	if wantError(t, "Open", err, want); !strings.Contains(err.Error(), path) {
		t.Errorf("%q does not name the file", err)
	}
	if !bytes.Equal(must(os.ReadFile(path)), before) {
		t.Error("Open changed a file that it refused")
	}
}

// The file was written when the format was new. Never write it again.
func TestAFileOfVersionOneOpensWhole(t *testing.T) {
	path := newPath(t)
	check(os.WriteFile(path, must(os.ReadFile("testdata/v1.journal")), 0o600))
	want := strings.ReplaceAll(string(must(os.ReadFile("testdata/v1.contents"))), "\r", "")
	if got := contents(open(t, path, 0)); got != want {
		t.Errorf("it holds\n%s\nwant\n%s", got, want)
	}
	if at := must(open(t, path, 2).Append(ctx, keyFor(0, 2), nil)); at != (consumer.Position{Offset: 3}) {
		t.Errorf("the next record went to %v, want 0/3", at)
	}
}

func TestANewerVersionIsRefused(t *testing.T) {
	path := newPath(t)
	check(open(t, path, 1).Close())
	tamper(path, func(tx *bolt.Tx) error {
		return errors.Join(tx.DeleteBucket([]byte("records")), journal.Put(tx.Bucket([]byte("journal")), []byte("version"), []byte{0, 0, 0, 2}))
	})
	refused(t, path, 0, journal.ErrNewer)
}

func TestTheFileDecidesThePartitions(t *testing.T) {
	sweep(t)
	for asked, want := range map[int]int{0: journal.DefaultPartitions, 3: 3, journal.MaxPartitions: journal.MaxPartitions} {
		path := newPath(t)
		check(open(t, path, asked).Close())
		refused(t, path, 2, journal.ErrPartitions)
		if got := len(must(open(t, path, 0).Extents(ctx))); got != want {
			t.Errorf("made with %d, it has %d partitions, want %d", asked, got, want)
		}
	}
}

func TestABadRequestMakesNothing(t *testing.T) {
	dir := t.TempDir()
	for path, n := range map[string]int{"": 1, dir: 1, dir + "/new/": 1, dir + "/a": -1, dir + "/b": journal.MaxPartitions + 1} {
		if _, err := journal.Open(path, journal.Options{Partitions: n}); err == nil {
			t.Errorf("Open accepted %q with %d partitions", path, n)
		}
	}
	if made := must(os.ReadDir(dir)); len(made) > 0 {
		t.Errorf("it made %v", made)
	}
}

func TestTheIDLastsAsLongAsTheFile(t *testing.T) {
	path := newPath(t)
	id := func() string { j := open(t, path, 1); defer j.Close(); return j.ID() }
	first, again := id(), id()
	check(os.Remove(path))
	if remade := id(); !regexp.MustCompile(`^[a-z0-9]{10}$`).MatchString(first) || again != first || remade == first {
		t.Errorf("the id was %q, then %q, and in a new file %q", first, again, remade)
	}
}

func TestASecondProcessIsRefused(t *testing.T) {
	if childPath != "" {
		refused(t, childPath, 0, journal.ErrInUse)
		return
	}
	path := newPath(t)
	j := open(t, path, 1)
	runChild(t, path)
	must(j.Append(ctx, "k", nil))

	check(j.Close())
	tool := must(bolt.Open(path, 0o600, nil)) // which knows nothing of our lock
	defer tool.Close()
	runChild(t, path)
}

func TestOfManyWhoCreateAtOnceOneWins(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "journal")
	winners := make(chan *journal.Journal, 8)
	var all sync.WaitGroup
	for range cap(winners) {
		all.Go(func() {
			if j, err := journal.Open(path, journal.Options{}); err == nil {
				winners <- j
			} else if !errors.Is(err, journal.ErrInUse) {
				t.Error(err)
			}
		})
	}
	all.Wait()
	if close(winners); len(winners) != 1 {
		t.Errorf("%d opened it", len(winners))
	}
	for j := range winners {
		check(j.Close())
	}
}

func TestACrashDuringCreationLeavesNoObstacle(t *testing.T) {
	sweep(t)
	whole := must(os.ReadFile("testdata/v1.journal"))
	for _, draft := range [][]byte{nil, whole[:100], whole[:8192], make([]byte, 16384), whole} {
		path := newPath(t)
		check(os.WriteFile(path+".creating", draft, 0o600))
		if got := fmt.Sprint(must(open(t, path, 1).Extents(ctx))); got != "[{0 0}]" {
			t.Errorf("after a draft of %d bytes, the extents are %s", len(draft), got)
		}
		_, err := os.Stat(path + ".creating")
		wantError(t, "looking for the draft", err, os.ErrNotExist)
	}
}

func TestEveryNewNameIsSynced(t *testing.T) {
	top := t.TempDir()
	a, b := filepath.Join(top, "a"), filepath.Join(top, "a", "b")
	path := filepath.Join(b, "journal")
	var synced []string
	var result error
	journal.WatchFolders(t, func(folder string) error {
		if _, err := os.Stat(path); folder == b && err != nil {
			t.Error("the folder was synced before the file had its name")
		}
		synced = append(synced, folder)
		return result
	})
	check(open(t, path, 1).Close())
	if want := []string{top, a, b}; !slices.Equal(synced, want) {
		t.Errorf("it synced %q, want %q", synced, want)
	}
	result = errDisk
	refused(t, path, 1, errDisk)
}
