package labs_test

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode"

	"example.com/looptolog/internal/diag"
	"example.com/looptolog/internal/scenario"
	"example.com/looptolog/internal/scenario/labs"
	"example.com/looptolog/internal/scenario/scenariotest"
)

func TestFaultsAreReportedTogetherUpToALimit(t *testing.T) {
	for name, play := range labs.Players {
		for lines, want := range map[int]int{3: 3, 500: 20} {
			_, err := scenariotest.Try(play, strings.Repeat("nonsense\n", lines))
			if faults, _ := errors.AsType[diag.List](err); len(faults) != want {
				t.Errorf("%s: %d bad lines gave %d faults, want %d", name, lines, len(faults), want)
			}
		}
	}
}

// FuzzPlay tries a script in every lab. Most will refuse it at once.
func FuzzPlay(f *testing.F) {
	chapters := slices.Sorted(maps.Keys(labs.Players))
	for _, chapter := range chapters {
		names := scenariotest.Names(f, "../../../chapters/"+chapter+"/testdata")
		for _, name := range names[:min(len(names), 12)] {
			f.Add(scenariotest.Read(f, name+".txt"))
		}
	}
	f.Add("find \x1b[31m")
	f.Fuzz(func(t *testing.T, text string) {
		for _, chapter := range chapters {
			trace, err := scenariotest.Try(labs.Players[chapter], text)
			if err != nil && (!strings.HasPrefix(err.Error(), "script") || len(err.Error()) > 20_000) {
				t.Fatalf("%s: an error should name the script, and be short: %.200s", chapter, err)
			}
			checkTrace(t, chapter, trace)
			again, _ := scenariotest.Try(labs.Players[chapter], text)
			scenariotest.Compare(t, again.String(), trace.String())
		}
	})
}

// checkTrace checks that a trace is of bounded size, that its time runs
// forwards, and that each of its lines reads back as the same event.
func checkTrace(t *testing.T, chapter string, trace scenario.Trace) {
	if len(trace) > 1_000_000 {
		t.Fatalf("%s: the trace has %d events", chapter, len(trace))
	}
	for i, e := range trace {
		if i > 0 && e.At < trace[i-1].At {
			t.Fatalf("%s: time went backwards, from %v to %v", chapter, trace[i-1], e)
		}
		read := scenario.ParseEvent(e.String())
		if len(e.Words) == 0 || read.At != e.At || read.Detail != e.Detail || !slices.Equal(read.Words, e.Words) {
			t.Fatalf("%s: %#v reads back as %#v", chapter, e, read)
		}
		if strings.ContainsFunc(e.String(), unicode.IsControl) {
			t.Fatalf("%s: a terminal would take %q for more than text", chapter, e)
		}
	}
}
