package journal_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	bolt "go.etcd.io/bbolt"

	"example.com/looptolog/chapters/consumer"
	"example.com/looptolog/chapters/journal"
)

const page = 4096

// sample makes a journal with a branch, several leaves, a record that overflows
// its page, and dead letters. It returns the path and the contents.
func sample(t testing.TB) (path, want string) {
	path = newPath(t)
	j := open(t, path, 2)
	j.SkipSyncs()
	for i := range 24 {
		must(j.Append(ctx, keyFor(int32(i%2), 2), fmt.Appendf(nil, "%300d", i)))
	}
	m, records := readAll(j)
	check(m.Bury(ctx, consumer.DeadLetter{Record: records[0], Attempts: 3, Cause: "no"}))
	check(m.Bury(ctx, consumer.DeadLetter{Record: records[1], Attempts: 1, Cause: "never"}))
	check(errors.Join(m.Commit(ctx, past(records[:2])), m.Leave(ctx)))
	must(j.Append(ctx, "large", make([]byte, 5000)))
	return path, contents(j)
}

// Damage to a part of the file that is not in use does no harm. So each spoilt
// file must either be refused and left alone, or hold exactly what it did.
func TestDamageIsRefusedOrHarmless(t *testing.T) {
	sweep(t)
	path, want := sample(t)
	sound := must(os.ReadFile(path))
	tamper(path, func(*bolt.Tx) error { return nil })
	listed := must(os.ReadFile(path)) // with a stored list of free pages

	counts := map[bool]int{}
	try := func(spoilt []byte, format string, args ...any) {
		what := fmt.Sprintf(format, args...)
		overwrite(path, spoilt)
		j, err := journal.Open(path, journal.Options{})
		switch counts[err == nil]++; {
		case err == nil:
			if got := contents(j); got != want {
				t.Fatalf("%s: it opened, and holds\n%.500s\nwant\n%.500s", what, got, want)
			}
		case !errors.Is(err, journal.ErrDamaged):
			t.Fatalf("%s: Open returned %v, want ErrDamaged", what, err)
		case !bytes.Equal(must(os.ReadFile(path)), spoilt):
			t.Fatalf("%s: Open changed the file", what)
		}
	}
	flip := func(file []byte, at, bit int) {
		spoilt := slices.Clone(file)
		spoilt[at] ^= 1 << bit
		try(spoilt, "bit %d of byte %d flipped", bit, at)
	}
	// JOURNAL_EVERY_BIT=1 flips all eight in each byte that is chosen.
	bits := 1 + 7*len(os.Getenv("JOURNAL_EVERY_BIT"))
	for start := 0; start < len(sound); start += page {
		try(sound[:start], "cut to %d bytes", start)
		try(sound[:start+100], "cut to %d bytes", start+100)
		try(slices.Concat(sound[:start], make([]byte, page), sound[start+page:]), "page %d zeroed", start/page)
		used := len(bytes.TrimRight(sound[start:start+page], "\x00"))
		for i := range used {
			if i < 96 || i%97 == 0 { // headers closely, and a sample of the rest
				for bit := range bits {
					flip(sound, start+i, (i+start/page+bit)%8)
				}
			}
		}
		for i := 0; i < 32 && listed[start+8] == 16; i++ {
			flip(listed, start+i, i%8)
		}
	}
	if t.Logf("%d refused, %d harmless", counts[false], counts[true]); counts[false] < 300 || counts[true] == 0 {
		t.Errorf("only %d were refused and %d harmless: the test has lost its aim", counts[false], counts[true])
	}
}

// overwrite replaces a file's bytes without emptying it first, which is slow.
func overwrite(path string, data []byte) {
	f := must(os.OpenFile(path, os.O_WRONLY, 0))
	must(f.Write(data))
	check(errors.Join(f.Truncate(int64(len(data))), f.Close()))
}

func TestForeignFilesAreRefused(t *testing.T) {
	sweep(t)
	path := newPath(t)
	tamper(path, func(tx *bolt.Tx) error { _, err := tx.CreateBucket([]byte("theirs")); return err })
	refused(t, path, 0, journal.ErrDamaged)
	for _, text := range []string{"", "notes\n", strings.Repeat("notes\n", 9000), strings.Repeat("\x00", 8*page)} {
		check(os.WriteFile(path, []byte(text), 0o600))
		refused(t, path, 0, journal.ErrDamaged)
	}
}

func TestNothingCanGoMissing(t *testing.T) {
	sweep(t)
	first := func(tx *bolt.Tx, bucket string) *bolt.Cursor {
		c := tx.Bucket([]byte(bucket)).Cursor()
		c.First()
		return c
	}
	for name, remove := range map[string]func(*bolt.Tx) error{
		"the first record":  func(tx *bolt.Tx) error { return first(tx, "records").Delete() },
		"the second record": func(tx *bolt.Tx) error { c := first(tx, "records"); c.Next(); return c.Delete() },
		"the last record":   func(tx *bolt.Tx) error { c := first(tx, "records"); c.Last(); return c.Delete() },
		"a dead letter":     func(tx *bolt.Tx) error { return first(tx, "dead").Delete() },
		"the id":            func(tx *bolt.Tx) error { return first(tx, "journal").Delete() },
		"a bucket":          func(tx *bolt.Tx) error { return tx.DeleteBucket([]byte("dead")) },
	} {
		t.Run(name, func(t *testing.T) {
			path, _ := sample(t)
			tamper(path, remove)
			refused(t, path, 0, journal.ErrDamaged)
		})
	}
}

func TestACompactedCopyIsTheSameJournal(t *testing.T) {
	sweep(t)
	path, want := sample(t)
	copyPath := newPath(t)
	from := must(bolt.Open(path, 0o600, &bolt.Options{ReadOnly: true}))
	to := must(bolt.Open(copyPath, 0o600, &bolt.Options{PageSize: 4 * page}))
	check(errors.Join(bolt.Compact(to, from, 0), to.Close(), from.Close()))
	if got := contents(open(t, copyPath, 0)); got != want {
		t.Errorf("the copy holds\n%.500s\nwant\n%.500s", got, want)
	}
}
