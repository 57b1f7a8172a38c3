package lab_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"example.com/looptolog/chapters/monitor/lab"
	"example.com/looptolog/internal/scenario/scenariotest"
)

func TestAFaultyScriptIsNotPlayed(t *testing.T) {
	var crowd strings.Builder
	for i := range 33 {
		fmt.Fprintln(&crowd, "worker", i)
	}
	for script, want := range map[string]string{
		"wiat 5":                             `script:1: unknown command "wiat"; did you mean "wait"?`,
		"wait":                               `expected "wait MS"`,
		"wait -1":                            "not a whole number",
		"pause 86400001":                     "from 0 to 86400000",
		"period 0":                           "from 1 to",
		"wait 1\nperiod 5":                   "script:2: period must be the first",
		"worker alice\nend alcie":            `did you mean "alice"?`,
		"worker a\nworker a":                 "already a worker",
		"worker a\nend a":                    "a cannot end: it is idle",
		"worker a\nbegin a 1 2\nbegin a 1 2": "a cannot begin: it is busy",
		"worker a\nclose a\nbegin a 1 2":     "a cannot begin: it is closed",
		"worker a\nbegin a 1 4294967296":     "from 0 to 4294967295",
		"worker process":                     `cannot be named "process"`,
		crowd.String():                       "script:33: a script has at most 32",
	} {
		trace, err := scenariotest.Try(lab.Play, script)
		if len(trace) > 0 || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %d events and the error %v; want none, and %q", script, len(trace), err, want)
		}
	}
}

func TestALongWaitEndsAtTheLimit(t *testing.T) {
	trace := scenariotest.Play(t, lab.Play, "period 1\nworker a\nbegin a 1 2\nwait 86400000\nend a")
	if last := trace[len(trace)-1].String(); last != "200 limit" {
		t.Errorf("the trace ends with %q; it should stop after 200 checks", last)
	}
}

func TestWhatParsesPlays(t *testing.T) {
	lines := []string{"begin a 0 0", "end a", "cancel a", "close a", "wait 130", "pause 70"}
	random := rand.New(rand.NewPCG(4, 4))
	for range 100 {
		script := "worker a\n"
		for range 20 {
			longer := script + lines[random.IntN(len(lines))] + "\n"
			if trace, err := scenariotest.Try(lab.Play, longer); err == nil {
				script = longer
			} else if len(trace) > 0 {
				t.Fatalf("this script failed part way, with %v:\n%s", err, longer)
			}
		}
	}
}
