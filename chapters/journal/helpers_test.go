package journal_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	bolt "go.etcd.io/bbolt"
	"go.uber.org/goleak"

	"example.com/looptolog/chapters/consumer"
	"example.com/looptolog/chapters/journal"
)

var (
	ctx   = context.Background()
	roomy = consumer.Size{Records: 1000, Bytes: 1 << 20}
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// must panics on an error, so that examples and goroutines can use it too.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func wantError(t *testing.T, what string, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("%s returned %v, want %v", what, got, want)
	}
}

// sweep skips, under -short, a long test in which nothing runs at once.
func sweep(t *testing.T) {
	if testing.Short() {
		t.Skip("a sequential sweep")
	}
}

func newPath(t testing.TB) string { return filepath.Join(t.TempDir(), "journal") }

// open opens a journal until the test ends.
func open(t testing.TB, path string, partitions int) *journal.Journal {
	t.Helper()
	j, err := journal.Open(path, journal.Options{Partitions: partitions})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { j.Close() })
	return j
}

// keyFor returns a key that goes to one of n partitions.
func keyFor(id int32, n int) string {
	for i := 0; ; i++ {
		if key := fmt.Sprint("k", i); consumer.PartitionOf(key, n) == id {
			return key
		}
	}
}

// readAll joins a journal, and polls until it has every record.
func readAll(j *journal.Journal) (consumer.Source, []consumer.Record) {
	var lag int64
	for _, e := range must(j.Extents(ctx)) {
		lag += e.Lag()
	}
	m := must(j.Join(ctx))
	records := must(m.Poll(ctx, roomy)).Records
	for int64(len(records)) < lag {
		records = append(records, must(m.Poll(ctx, roomy)).Records...)
	}
	return m, records
}

// past returns the offsets that commit some records.
func past(records []consumer.Record) consumer.Offsets {
	next := consumer.Offsets{}
	for _, r := range records {
		next[r.Partition] = r.Offset + 1
	}
	return next
}

// contents closes a journal, and returns as text everything that it held.
func contents(j *journal.Journal) string {
	defer j.Close()
	_, records := readAll(j)
	text := fmt.Sprintln("id", j.ID(), "extents", must(j.Extents(ctx)))
	for _, r := range records {
		text += fmt.Sprintf("record %v %q %q\n", r.Position, r.Key, r.Value)
	}
	for _, l := range must(j.DeadLetters(ctx, consumer.Position{}, 1000)) {
		text += fmt.Sprintf("dead %v %q %q %d %q\n", l.Position, l.Key, l.Value, l.Attempts, l.Cause)
	}
	return text
}

// tamper changes a closed journal through bbolt itself.
func tamper(path string, fn func(*bolt.Tx) error) {
	db := must(bolt.Open(path, 0o600, &bolt.Options{PageSize: 4096}))
	check(errors.Join(db.Update(fn), db.Close()))
}

// childPath is the journal of a test that is running as another test's child.
var childPath = os.Getenv("JOURNAL_CHILD")

// child returns a command that runs the calling test again, with childPath set.
func child(t *testing.T, path string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), must(os.Executable()), "-test.run=^"+t.Name()+"$", "-test.timeout=2m")
	cmd.Env = append(os.Environ(), "JOURNAL_CHILD="+path, "GORACE=atexit_sleep_ms=0")
	return cmd
}

// runChild runs the calling test in a process of its own.
func runChild(t *testing.T, path string) {
	t.Helper()
	if out, err := child(t, path).CombinedOutput(); err != nil {
		t.Fatalf("the child: %v\n%s", err, out)
	}
}
