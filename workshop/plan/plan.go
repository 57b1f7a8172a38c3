// Package plan reads a teacher's timetable.
package plan

import (
	"io"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"example.com/looptolog/internal/diag"
	"example.com/looptolog/internal/exercise"
	"example.com/looptolog/internal/textfile"
)

// A Kind is the first word of a step's line.
type Kind string

// The kinds of step.
const (
	Exercise Kind = "exercise"
	Talk     Kind = "talk"
	Break    Kind = "break"
	Slack    Kind = "slack" // for those who are behind
	Run      Kind = "run"   // jobd, built from the students' code
)

// Clock is the layout of a time of day.
const Clock = "15:04"

const (
	// maxMinutes is the length of the longest step.
	maxMinutes = 24 * 60
	// maxFaults is enough to show that a file is no plan at all.
	maxFaults = 10
)

var words = []string{"day", string(Exercise), string(Talk), string(Break), string(Slack), string(Run)}

// A Step is one line of a day.
type Step struct {
	Kind     Kind
	Minutes  int
	Title    string
	Exercise *exercise.Exercise // if that is its kind
}

// A Day is steps that follow one another from a time of day.
type Day struct {
	Start time.Time
	Steps []Step
}

// A Plan is some days. It has at least one exercise, and none twice.
type Plan []Day

// Read reads the plan in a file. Its error lists the first faults.
func Read(name string, r io.Reader, book *exercise.Book) (Plan, error) {
	text, err := textfile.Read(name, r)
	if err != nil {
		return nil, err
	}
	p := parser{book: book, at: diag.Pos{File: name}, seen: make(map[*exercise.Exercise]int)}
	for line := range strings.Lines(string(text)) {
		if p.at.Line++; len(p.problems) >= maxFaults {
			p.problems.Addf(p.at, "the rest was not read, after so many mistakes")
			break
		}
		fields := strings.Fields(line)
		if i := slices.IndexFunc(fields, func(word string) bool { return word[0] == '#' }); i >= 0 {
			fields = fields[:i]
		}
		if len(fields) > 0 {
			p.line(fields[0], fields[1:])
		}
	}
	if len(p.problems)+len(p.seen) == 0 {
		p.problems.Addf(diag.Pos{File: name}, `a plan needs an exercise, as in "exercise zero"`)
	}
	if err := p.problems.Err(); err != nil {
		return nil, err
	}
	return p.plan, nil
}

// A parser is a plan being read.
type parser struct {
	book     *exercise.Book
	at       diag.Pos
	plan     Plan
	seen     map[*exercise.Exercise]int // on which line
	problems diag.List
}

// line reads a line that is not blank.
func (p *parser) line(word string, rest []string) {
	switch {
	case !slices.Contains(words, word):
		p.problems.Addf(p.at, "a line starts with one of %s, not %.80q%s", strings.Join(words, ", "), word, diag.Hint(word, slices.Values(words)))
	case word == "day":
		start, err := time.Parse(Clock, strings.Join(rest, " "))
		if err != nil {
			p.problems.Addf(p.at, `give the time at which the day starts, as in "day 9:00" or "day 13:30"`)
		}
		p.plan = append(p.plan, Day{Start: start})
	case len(p.plan) == 0:
		p.problems.Addf(p.at, `a line such as "day 9:00" must come first`)
		p.plan = Plan{{}}
	case len(rest) == 0:
		p.problems.Addf(p.at, `%s needs more, as in "exercise zero" or "break 15"`, word)
	case Kind(word) == Exercise:
		p.exercise(rest[0], rest[1:])
	case strings.ContainsFunc(strings.Join(rest, ""), unicode.IsControl):
		p.problems.Addf(p.at, "this line has a control character, which a terminal would obey")
	default:
		p.add(Step{Kind: Kind(word), Minutes: p.minutes(rest[0]), Title: strings.Join(rest[1:], " ")})
	}
}

// exercise reads an id, and any minutes that are to replace the book's.
func (p *parser) exercise(id string, rest []string) {
	e, err := p.book.Find(id)
	switch {
	case err != nil:
		p.problems.Add(p.at, err)
	case p.seen[e] != 0:
		p.problems.Addf(p.at, "%s is already on line %d", id, p.seen[e])
	default:
		p.seen[e] = p.at.Line
		step := Step{Exercise, e.Minutes, e.Title, e}
		if len(rest) > 0 {
			step.Minutes = p.minutes(strings.Join(rest, " "))
		}
		p.add(step)
	}
}

// minutes reads the length of a step.
func (p *parser) minutes(text string) int {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 || n > maxMinutes {
		p.problems.Addf(p.at, "want a number of minutes from 1 to %d, not %.80q", maxMinutes, text)
	}
	return n
}

// add puts a step at the end of the last day.
func (p *parser) add(step Step) {
	day := &p.plan[len(p.plan)-1]
	day.Steps = append(day.Steps, step)
}

// Exercises returns the plan's exercises in order.
func (p Plan) Exercises() (exercises []*exercise.Exercise) {
	for _, day := range p {
		for _, step := range day.Steps {
			if step.Kind == Exercise {
				exercises = append(exercises, step.Exercise)
			}
		}
	}
	return exercises
}

// RunsAfter reports whether a run comes between an exercise and the next.
func (p Plan) RunsAfter(e *exercise.Exercise) bool {
	var last *exercise.Exercise
	for _, day := range p {
		for _, step := range day.Steps {
			if step.Kind == Exercise {
				last = step.Exercise
			} else if step.Kind == Run && last == e {
				return true
			}
		}
	}
	return false
}
