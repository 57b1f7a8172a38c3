package journal_test

import (
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"testing"

	"example.com/looptolog/chapters/consumer"
)

// kilobytes returns a field of /proc/self/status or, after a mapping of the
// given file, of /proc/self/smaps.
func kilobytes(from, file, field string) (n int) {
	_, text, _ := strings.Cut(string(must(os.ReadFile("/proc/self/"+from))), file)
	_, text, _ = strings.Cut(text, field+":")
	must(fmt.Sscan(text, &n))
	return n
}

func TestABacklogStaysOutOfTheResidentSet(t *testing.T) {
	const records, size, allowed = 4000, 16_000, 32 << 10
	if sweep(t); childPath != "" {
		debug.SetGCPercent(5) // the race detector multiplies garbage
		before := kilobytes("status", "", "VmRSS")
		open(t, childPath, 0)
		if peak := kilobytes("status", "", "VmHWM") - before; peak > allowed {
			t.Errorf("opening the journal took %d KiB at its peak", peak)
		}
		return
	}
	path := newPath(t)
	j := open(t, path, 1)
	j.SkipSyncs()
	for range records / 40 {
		fill(j, "k", 40, size)
	}

	crashed := newPath(t)
	check(os.WriteFile(crashed, must(os.ReadFile(path)), 0o600))
	runChild(t, crashed)

	m := must(j.Join(ctx))
	for left := records; left > 0; {
		batch := must(m.Poll(ctx, consumer.Size{Records: 500, Bytes: 512 << 10})).Records
		check(m.Commit(ctx, past(batch)))
		left -= len(batch)
		if mapped := kilobytes("smaps", path, "Rss"); mapped > allowed {
			t.Fatalf("with %d records left to read, %d KiB of the file are resident", left, mapped)
		}
	}
	if j.StoresFreeList() {
		t.Error("the backlog has gone, and each transaction still lists the pages that it left")
	}
}
