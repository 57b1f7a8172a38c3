package lab_test

import (
	"strings"
	"testing"

	"example.com/looptolog/chapters/reactor/lab"
	"example.com/looptolog/internal/scenario/scenariotest"
)

func TestAScriptThatDoesNotParseIsNotPlayed(t *testing.T) {
	const start = "timer t\nidle i\nasync a\nrun nowait\n"
	for line, want := range map[string]string{
		"strat t 5":                   `unknown command "strat"; did you mean "start"?`,
		"stop tt":                     `no handle is named "tt"; did you mean "t"?`,
		"on nobody: halt":             `no handle is named "nobody"`,
		"on t: stop u\nrun\ntimer u":  `no handle is named "u"`,
		"check t":                     `the name "t" is taken by an earlier timer handle`,
		"timer":                       `expected "timer NAME"`,
		"stop":                        `expected "stop NAME"`,
		"start t":                     `expected "start NAME DELAY [REPEAT]"`,
		"start t 1 2 3":               `expected "start NAME DELAY [REPEAT]"`,
		"start i 5":                   `expected "start NAME"`,
		"start t -5":                  `"-5" is not a whole number`,
		"busy 1.5":                    `"1.5" is not a whole number`,
		"busy":                        `expected "busy MS"`,
		"halt now":                    `expected "halt"`,
		"start a":                     `"start" does not apply to the async handle "a"`,
		"stop a":                      `"stop" does not apply to the async handle "a"`,
		"again i":                     `"again" does not apply to the idle handle "i"`,
		"on t: send t":                `"send" does not apply to the timer handle "t"`,
		"run twice":                   `expected "run", "run once" or "run nowait"`,
		"on t: run":                   "a rule cannot run the loop",
		"on t: timer u":               "a rule cannot make a handle",
		"on t: on t: halt":            "a rule has a line of its own",
		"on t halt":                   "a rule has a line of its own",
		"on t 0: halt":                `"0" is neither "closed" nor the number of a callback`,
		"on t soon: halt":             `"soon" is neither "closed" nor the number of a callback`,
		"when t: halt":                `expected "on NAME:"`,
		"stop t; stop i":              `";" only separates the commands of a rule`,
		"busy 9223372036854775808000": "is not a whole number",
	} {
		trace, err := scenariotest.Try(lab.Play, start+line)
		if err == nil || !strings.HasPrefix(err.Error(), "script:5: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got the error %v, want script:5: %s", line, err, want)
		}
		if len(trace) > 0 {
			t.Errorf("%q: the script was played, and gave\n%v", line, trace)
		}
	}
}

func TestAScenarioEndsWhenTheClockRunsOut(t *testing.T) {
	trace, err := scenariotest.Try(lab.Play, "timer t\nrun\nstart t 9223372036854775807\nrun")
	if err == nil || !strings.HasPrefix(err.Error(), "script:4: the virtual clock has reached its limit") {
		t.Errorf("got the error %v, want the clock's limit on line 4", err)
	}
	scenariotest.Compare(t, trace.Plain().String(), "0 returned done\n")
}
