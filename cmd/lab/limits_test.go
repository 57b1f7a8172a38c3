package main

import (
	"fmt"
	"strings"
	"testing"

	"example.com/looptolog/internal/textfile"
)

// numbered repeats a line, with a number of its own in each.
func numbered(line string, n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, line+"\n", i)
	}
	return b.String()
}

func TestEachLimitIsWhereTheManualSays(t *testing.T) {
	repeat := strings.Repeat
	for _, c := range []struct {
		chapter string
		most    int
		script  func(n int) string
		refusal string
	}{
		{"reactor", textfile.MaxSize, func(n int) string { return repeat("#", n) }, "larger than 1 MiB"},
		{"reactor", 100, func(n int) string { return "idle " + repeat("x", n) }, "at most 100 bytes"},
		{"refcount", 100, func(n int) string { return "idle i\non i: halt;busy " + repeat("0", n) }, "at most 100 bytes"},
		{"handles", 100, func(n int) string { return "find " + repeat("x", n) }, "at most 100 bytes"},
		{"handles", 1000, func(n int) string { return repeat("cursor :00000001\n", n) }, "at most 1000 times"},
		{"monitor", 10_000, func(n int) string { return repeat("wait 0\n", n) }, "at most 10000 commands"},
		{"monitor", 32, func(n int) string { return numbered("worker w%d", n) }, "at most 32 workers"},
		{"pool", 10_000, func(n int) string { return "pool 1 1\n" + repeat("wait 1\n", n-1) }, "at most 10000 commands"},
		{"pool", 64, func(n int) string { return fmt.Sprintf("pool %d 0", n) }, "from 1 to 64"},
		{"pool", 10_000, func(n int) string { return fmt.Sprintf("pool 1 %d", n) }, "from 0 to 10000"},
		{"consumer", 10_000, func(n int) string { return repeat("run 1\n", n) }, "at most 10000 commands"},
		{"consumer", 8, func(n int) string { return fmt.Sprint("partitions ", n) }, "from 1 to 8"},
		{"actors", 1000, func(n int) string { return repeat("wait 1\n", n) }, "at most 1000 commands"},
		{"actors", 32, func(n int) string { return "workers" + repeat(" 0", n) }, "at most 32 workers"},
		{"actors", 32, func(n int) string { return numbered("service s%d 1", n) }, "at most 32 services"},
		{"actors", 10_000, func(n int) string { return fmt.Sprint("service a 1\nkill a\nsend a 1\nsend a ", n-1) }, "at most 10000 messages"},
	} {
		if status, _, stderr := lab(c.script(c.most), c.chapter, "-"); status != 0 {
			t.Errorf("%s: %d was refused: %s", c.chapter, c.most, stderr)
		}
		if status, stdout, stderr := lab(c.script(c.most+1), c.chapter, "-"); status != 2 || stdout != "" || !strings.Contains(stderr, c.refusal) {
			t.Errorf("%s: %d gave status %d and the error %q; want 2, no trace and %q", c.chapter, c.most+1, status, stderr, c.refusal)
		}
	}
}

// Each of 200 callbacks would repeat the whole of this rule.
func TestAHugeRuleMeetsTheLimit(t *testing.T) {
	_, stdout, _ := lab("idle i\nstart i\ntimer t\non i: "+strings.Repeat("again t;", 60_000)+"\nrun", "reactor", "-")
	if n := strings.Count(stdout, "refused"); n != 100_000 || !strings.HasSuffix(stdout, "0 limit\n") {
		t.Errorf("the rule gave %d commands; want 100000, and then the limit", n)
	}
}
