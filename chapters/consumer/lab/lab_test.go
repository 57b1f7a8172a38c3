package lab_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"example.com/looptolog/chapters/consumer/lab"
	"example.com/looptolog/internal/scenario/scenariotest"
)

func TestAScriptThatDoesNotParseIsNotPlayed(t *testing.T) {
	for script, want := range map[string]string{
		"start\napend 0 a":    `script:2: unknown command "apend"; did you mean "append"?`,
		"append 1 a":          `"1" is not a whole number from 0 to 0`,
		"append 0":            `expected "append PARTITION KEY..."`,
		"append 0 a/b":        "is not a key",
		"order keys":          `did you mean "key"?`,
		"commit 0":            "is not each or a whole number from 1",
		"window N":            "is not a whole number",
		"run 99999999999":     "from 0 to 1000000",
		"start now":           `expected "start"`,
		"start\npartitions 2": "must be the first command",
	} {
		trace, err := scenariotest.Try(lab.Play, script)
		if err == nil || !strings.Contains(err.Error(), want) || trace != nil {
			t.Errorf("%q gave %d events and the error %v; want none, and %s", script, len(trace), err, want)
		}
	}
}

func TestAnEndlessScenarioMeetsTheLimit(t *testing.T) {
	script := "attempts 1000000\nfails a 1000000\nappend 0 a\nstart\n" + strings.Repeat("run 1000000\n", 1000)
	if trace := scenariotest.Play(t, lab.Play, script); trace[len(trace)-1].Words[0] != "limit" {
		t.Errorf("the trace ends with %q, want limit", trace[len(trace)-1])
	}
}

func TestAnyScriptPlaysAndPlaysTheSameTwice(t *testing.T) {
	lines := strings.Split("order key,window 2,parallel 1,commit each,commit 3,attempts 2,backoff 1,grace 5,latency 2,"+
		"append 0 a b,append 1 b c a,gap 0 2,trim 1 2,takes a 4,takes c forever,fails b 3,break poll 2,break commit 2,"+
		"break bury 1,start,start,run 0,run 3,run 20,close 0,close 9,crash,expel,rival joins,rival leaves", ",")
	for seed := range uint64(200) {
		dice, script := rand.New(rand.NewPCG(seed, 0)), "partitions 2\n"
		for range 60 {
			script += lines[dice.IntN(len(lines))] + "\n"
		}
		scenariotest.Compare(t, scenariotest.Play(t, lab.Play, script).String(), scenariotest.Play(t, lab.Play, script).String())
	}
}
