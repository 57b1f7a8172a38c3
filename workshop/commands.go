package workshop

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/looptolog/internal/diag"
)

// An action does a command's work with the words that follow its name.
type action func(s *session, ctx context.Context, args []string) error

// A command is an action and its help.
type command struct {
	name, args    string
	do            action
	summary, more string
}

const idHelp = "\n\nID is an exercise, as list shows them. Inside its workspace it may be left out."

var commands = []command{
	{"list", "", (*session).list, "show every exercise, and how far you have got",
		`The columns are the id, your progress, the chapter, the kind, the label, the
minutes and the title. "edited" means that the code has changed since it passed.
If you have chosen a plan, only its exercises are shown.`},
	{"start", "ID", onExercise((*session).start), "make workspace/ID, and show the task",
		`The workspace is a Go module, so your editor and plain "go test ./..." work in
it. Work that is already there is kept, so this also shows a task again.` + idHelp},
	{"check", "ID", onExercise((*session).check), "run the book's tests on your code",
		`It shows the first failure, and uses the book's tests whatever you do to the
copies. The status is 0 only if the exercise is solved.` + idHelp},
	{"watch", "[ID]", (*session).watch, "check at every save, and move on when it is solved",
		`With no ID, it takes the exercise that you are in, or else the next one.
Ctrl+C stops it.`},
	{"hint", "ID", onExercise((*session).hint), "show one more hint",
		`They go from a nudge to nearly the answer. Those that you have seen come first.` + idHelp},
	{"solution", "ID", onExercise((*session).solution), "show the book's answer, and why it is right",
		`It changes nothing, so your own code stays as it is.` + idHelp},
	{"diff", "ID", onExercise((*session).diff), "compare your code with the book's answer",
		`Lines with - are yours, and lines with + are the book's. Spacing is ignored.` + idHelp},
	{"reset", "ID", onExercise((*session).reset), "start again, after saving a copy of your work",
		`The copy goes to workspace/saved/ID.N, where N counts up from 1.` + idHelp},
	{"run", "[FLAGS...]", (*session).run, "start jobd, built from your solved exercises",
		`The book's code stands in for the rest, and it says which functions are whose.
Jobs are kept in workspace/jobd-data. Ctrl+C lets the running ones finish.

The flags are jobd's, and "run -- -h" shows them all. The usual ones are:

  -listen 8080   serve on another port than 8000
  -workers 2     run only two jobs at once`},
	{"load", "[PORT]", (*session).load, "give that jobd some work, and see it done",
		`It sends 2,000 jobs to PORT on this machine, 8000 by default, and waits until
all are committed. Stop jobd meanwhile and start it again, to see that none is
lost. It gives up after two minutes in which no job is committed.`},
	{"plan", "[NAME]", (*session).choosePlan, "show the timetable, or choose one",
		`NAME is half-day, two-day, another file in the book's plans, the path of any
file, or none for the whole book. From then on, list and watch keep to the plan.
A plan is lines like these:

  day 18:30
  talk 15 What a loop does
  exercise zero
  exercise go-round 45
  break 10 Pizza
  slack 10
  run 20`},
	{"doctor", "", (*session).doctor, "check this machine, and compile ahead of time",
		`It tries the folder, Go, loopback, the modules and the race detector, and then
compiles for a few minutes. The status is 0 only if the machine is ready.`},
	{"pack", "DIR", (*session).pack, "for teachers: write a folder that needs no network",
		`It holds the book, your plans, the site, and the modules for Linux, macOS and
Windows, but not Go itself. DIR must be new or empty.`},
	{"verify", "[-record] [ID...]", (*session).verify, "for authors: prove that the exercises are sound",
		`The right answers must pass, and the starter and the wrong ones must compile and
fail. A chapter's name will do for an ID. With none it takes the whole book,
which lasts some minutes. With -record, it writes each bug.trace instead.`},
}

// usage returns the help for the whole program.
func usage() string {
	text := "usage: workshop [COMMAND]\n\nWith no command, it says what to do next.\n\n"
	for _, c := range commands {
		text += fmt.Sprintf("  %-24s  %s\n", c.name+" "+c.args, c.summary)
	}
	return text + `
"workshop help COMMAND" says more. The book is the checkout that you are in, or
else the copy built into this program.`
}

// help returns the help for one command.
func (c command) help() string {
	return fmt.Sprintf("usage: workshop %s\n\n%s%s.\n\n%s",
		strings.TrimSpace(c.name+" "+c.args), strings.ToUpper(c.summary[:1]), c.summary[1:], c.more)
}

// parse returns what a command line asks for: some help, or a command with its
// words.
func parse(args []string) (help string, c command, words []string, err error) {
	isHelp := func(word string) bool { return slices.Contains([]string{"-h", "-help", "--help"}, word) }
	if len(args) == 0 {
		return "", command{do: (*session).advise}, nil, nil
	}
	name, words := args[0], args[1:]
	if name == "help" || isHelp(name) {
		if len(words) == 0 || words[0] == "help" || isHelp(words[0]) {
			return usage(), c, nil, nil
		}
		name, words = words[0], []string{"-h"}
	}
	if c, err = find(name); err != nil {
		return "", c, nil, err
	}
	if c.name == "run" && len(words) > 0 && words[0] == "--" {
		return "", c, words[1:], nil
	}
	if slices.ContainsFunc(words, isHelp) {
		return c.help(), c, nil, nil
	}
	return "", c, words, c.accept(words)
}

// find returns the command with a name, or an error that suggests one.
func find(name string) (command, error) {
	names := []string{"help"}
	for _, c := range commands {
		if c.name == name {
			return c, nil
		}
		names = append(names, c.name)
	}
	if hint := diag.Hint(strings.TrimLeft(name, "-"), slices.Values(names)); hint != "" {
		return command{}, usageError{fmt.Errorf("there is no command %q%s", name, hint)}
	}
	return command{}, usageError{fmt.Errorf("there is no command %q\n\n%s", name, usage())}
}

// accept refuses the words that a command's line of usage has no room for.
func (c command) accept(words []string) error {
	for i, word := range words {
		fits := i < len(strings.Fields(c.args)) || strings.Contains(c.args, "...")
		if strings.HasPrefix(word, "-") {
			fits = c.name == "run" || strings.Contains(c.args, "["+word+"]")
		}
		if !fits {
			return usageError{fmt.Errorf("%s does not take %q\n\n%s", c.name, word, c.help())}
		}
	}
	return nil
}
