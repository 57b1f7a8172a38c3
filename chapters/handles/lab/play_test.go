package lab_test

import (
	"strings"
	"testing"

	"example.com/looptolog/chapters/handles/lab"
	"example.com/looptolog/internal/scenario/scenariotest"
)

func TestAFaultyScriptIsNotPlayed(t *testing.T) {
	for line, want := range map[string]string{
		"regster":           `unknown command "regster"; did you mean "register"?`,
		"register now":      `expected "register"`,
		"name :00000001":    `expected "name HANDLE NAME"`,
		"find":              `expected "find NAME"`,
		"lookup 00000001":   "is not a handle",
		"lookup :1":         "is not a handle",
		"retire :0000000g":  "is not a handle",
		"retire :100000001": "is not a handle",
		"cursor :00000000":  "out of range",
		"cursor :01000001":  "out of range",
	} {
		trace, err := scenariotest.Try(lab.Play, "register\n"+line)
		if len(trace) > 0 || err == nil || !strings.HasPrefix(err.Error(), "script:2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %d events and the error %v; want none, and script:2 saying %s", line, len(trace), err, want)
		}
	}
}

func TestALongScriptLosesOnlyItsDetails(t *testing.T) {
	const lines = 20_000
	for _, line := range []string{"register\n", "retire :00000001\n"} {
		trace := scenariotest.Play(t, lab.Play, strings.Repeat(line, lines))
		plain := len(trace.Plain())
		if ends := strings.Count(trace.String(), "~ no more details"); plain != lines || len(trace)-plain > 1000 || ends != 1 {
			t.Errorf("%d of %q gave %d events and %d details, which ended %d times", lines, line, plain, len(trace)-plain, ends)
		}
	}
}
