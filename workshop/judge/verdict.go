package judge

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"example.com/looptolog/internal/exercise"
	"example.com/looptolog/internal/gosrc"
)

// An Outcome is the way in which a trial ended.
type Outcome string

// The outcomes.
const (
	Passed       Outcome = "passed"
	CompileError Outcome = "compile error"
	Unwritten    Outcome = "not yet written"
	Wrong        Outcome = "wrong result"
	Panic        Outcome = "panic"
	Deadlock     Outcome = "deadlock"
	EndlessLoop  Outcome = "endless loop"
	Flood        Outcome = "print flood"
	Leak         Outcome = "goroutine leak"
	DataRace     Outcome = "data race"
	Exited       Outcome = "early exit"
	Skipped      Outcome = "skipped test"
)

// meanings explains the outcomes that do not explain themselves.
var meanings = map[Outcome]string{
	Deadlock:    "The test cannot finish, because every goroutine is waiting.",
	EndlessLoop: "The test was still running long after the solution had finished it.",
	Flood:       "The test was stopped after 2 MiB of output. Is there a print in a loop that never ends?",
	Leak:        "The test is over, but these goroutines are still there.",
	DataRace:    "Two goroutines used the same memory, one of them to write, and nothing put them in order.",
	Exited:      "The program ended before the test did. Is there a call of os.Exit or log.Fatal?",
	Skipped:     "A test that did not run proves nothing.",
}

// A Verdict is an outcome and the evidence for it.
type Verdict struct {
	Outcome Outcome
	Test    string   // the one that failed, if any ran
	Details []string // a few lines, in which paths are relative to the module
}

func (v Verdict) String() string {
	text := strings.ToUpper(string(v.Outcome[:1])) + string(v.Outcome[1:])
	if v.Test != "" {
		text += " in " + v.Test
	}
	text = strings.TrimSpace(text + ". " + meanings[v.Outcome])
	if len(v.Details) > 0 {
		text += "\n\n    " + strings.Join(v.Details, "\n    ")
	}
	return text
}

var (
	framing    = regexp.MustCompile(`^\s*(=== [A-Z]+ |--- [A-Z]+: |(PASS|FAIL)$|$)`)
	failedTest = regexp.MustCompile(`--- FAIL: (\S+)`)
	logged     = regexp.MustCompile(`^ +([\w.-]+\.go):\d+: `)
	scenario   = regexp.MustCompile(`^ +(\S+\.(txt|trace))(:.*)`)
	crash      = regexp.MustCompile(`(?m)(panic|fatal error): .*\n(.*\n){0,12}?(goroutine \d+ .*\[|runtime stack:)`)
	unwritten  = regexp.MustCompile(exercise.Unwritten + `[\w.]+`)
)

// read makes a verdict from the output of one test.
func (t *Trial) read(test Test, out string, err error) Verdict {
	out = strings.ReplaceAll(out, "\r\n", "\n")
	if err == nil && strings.Contains(out, "--- PASS: "+test.Name+" (") {
		return Verdict{Outcome: Passed}
	}
	v := Verdict{Test: test.Name}
	for _, m := range failedTest.FindAllStringSubmatch(out, -1) {
		if strings.HasPrefix(m[1], v.Test+"/") {
			v.Test = m[1]
		}
	}
	before, dump := out, "" // what the test said, and what the runtime did
	if at := crash.FindStringIndex(out); at != nil {
		before, dump = out[:at[0]], out[at[0]:]
	}
	cause, _, _ := strings.Cut(dump, "\n")
	said := t.said(test, before)
	switch {
	case unwritten.MatchString(out):
		v.Outcome, v.Details = Unwritten, []string{unwritten.FindString(out)}
	case strings.Contains(out, "WARNING: DATA RACE"):
		v.Outcome, v.Details = DataRace, t.accesses(out)
	case strings.Contains(cause, "stack overflow"):
		v.Outcome, v.Details = Panic, append([]string{"stack overflow: a function calls itself without end"}, t.trail(dump)...)
	case errors.Is(err, errFlood) && dump == "":
		v.Outcome, v.Details = Flood, append(t.prints(), said[:min(len(said), 3)]...)
	case strings.Contains(cause, "main bubble goroutine has exited") && !slices.ContainsFunc(said, isLogged):
		v.Outcome, v.Details = Leak, t.waits(t.goroutines(dump))
	case strings.Contains(cause, "main bubble goroutine has exited"):
		v.Outcome, v.Details = Wrong, opening(said) // a test that gave up left them behind
	case timedOut(out, err) || strings.Contains(cause, "deadlock"):
		all := t.goroutines(dump)
		v.Outcome, v.Details = Deadlock, t.waits(all)
		if timedOut(out, err) && moving(all) {
			v.Outcome = EndlessLoop
		}
		if slices.ContainsFunc(all, func(g goroutine) bool { return g.deep }) {
			v.Details = append(v.Details, "the stack is very deep: does a function call itself without end?")
		}
		v.Details = append(v.Details, said[:min(len(said), 4)]...)
	case dump != "":
		cause, _, _ = strings.Cut(cause, " [recovered")
		v.Outcome, v.Details = Panic, slices.Concat([]string{cause}, t.trail(dump), said)
	case failedTest.MatchString(out):
		v.Outcome, v.Details = Wrong, opening(said)
	case strings.Contains(out, "found unexpected goroutines"):
		v.Outcome, v.Details = Leak, t.waits(t.goroutines(out))
	case strings.Contains(out, "--- SKIP: "+test.Name+" ("):
		v.Outcome, v.Details = Skipped, said
	default:
		v.Outcome, v.Details = Exited, said
	}
	v.Details = brief(v.Details)
	return v
}

// isLogged reports whether a line of said is a message of a test's.
var isLogged = regexp.MustCompile(`^\S+\.(go:\d+|txt): `).MatchString

// opening returns a test's first complaint, and those after it while they are
// short, since they mostly follow from the first. Of the student's own prints,
// which must not bury it, it keeps the last few.
func opening(said []string) []string {
	const room = 300 // bytes
	first := slices.IndexFunc(said, isLogged)
	if first < 0 {
		return said
	}
	end, size := first, 0
	for i := first; i < len(said) && (end == first || size <= room); i++ {
		size += len(said[i])
		if whole := i+1 == len(said) || isLogged(said[i+1]); whole && (end == first || size <= room) {
			end = i + 1
		}
	}
	return said[max(0, first-3):end]
}

// printing matches a line of code that prints.
var printing = regexp.MustCompile(`\b((F?[Pp]rint(f|ln)?|slog\.\w+)\(|os\.Std(out|err)\b)`)

// prints lists the lines that print, and that the solution lacks. A program that
// is stopped for flooding leaves no stack to say which of them it was in.
func (t *Trial) prints() (lines []string) {
	for _, name := range t.Files.Only(gosrc.IsCode).Paths() {
		for i, line := range strings.Split(string(t.Files[name]), "\n") {
			if code, _, _ := strings.Cut(line, "//"); printing.MatchString(code) && t.Reference != nil && !bytes.Contains(t.Reference.Files[name], []byte(line)) {
				lines = append(lines, fmt.Sprintf("%s:%d: %s", name, i+1, strings.TrimSpace(line)))
			}
		}
	}
	return lines
}

// said returns what a test printed, with the whole path in each place.
func (t *Trial) said(test Test, out string) (lines []string) {
	for line := range strings.SplitSeq(out, "\n") {
		if m := logged.FindStringSubmatch(line); m != nil {
			dir := test.Dir
			for _, name := range t.Files.Paths() {
				if path.Base(name) == m[1] && t.Files[path.Join(dir, m[1])] == nil {
					dir = path.Dir(name)
				}
			}
			line = dir + "/" + strings.TrimSpace(line)
		} else if m := scenario.FindStringSubmatch(line); m != nil {
			line = path.Join(test.Dir, filepath.ToSlash(m[1])) + m[3]
		}
		if !framing.MatchString(line) {
			lines = append(lines, strings.TrimPrefix(line, "    "))
		}
	}
	return lines
}

// brief cuts lines down to what fits on a screen and is safe to put there.
func brief(lines []string) (short []string) {
	const most, widest = 14, 400
	for _, line := range lines[:min(len(lines), most)] {
		if len(line) > widest {
			line = line[:widest] + "..."
		}
		short = append(short, strings.Map(func(r rune) rune {
			if unicode.IsControl(r) && r != '\t' {
				return unicode.ReplacementChar
			}
			return r
		}, line))
	}
	if len(lines) > most {
		short = append(short, fmt.Sprintf("(and %d more lines)", len(lines)-most))
	}
	return short
}
