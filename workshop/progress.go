package workshop

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"
	"text/tabwriter"

	"example.com/looptolog/internal/exercise"
	"example.com/looptolog/workshop/carry"
	"example.com/looptolog/workshop/space"
)

// A progress is how far the student has got with an exercise.
type progress string

const (
	untouched   progress = "-"
	started     progress = "started"
	solved      progress = "solved"
	edited      progress = "edited" // since it was solved
	damaged     progress = "damaged"
	unavailable          = progress("not on " + runtime.GOOS)
)

// open opens an exercise's workspace.
func (s *session) open(e *exercise.Exercise) (*space.Workspace, error) {
	return space.Open(filepath.Join(s.shelf, e.ID))
}

// progress looks at an exercise's workspace.
func (s *session) progress(e *exercise.Exercise) progress {
	w, err := s.open(e)
	switch {
	case !e.RunsOn(runtime.GOOS):
		return unavailable
	case errors.Is(err, fs.ErrNotExist):
		return untouched
	case err != nil:
		return damaged
	case w.Passed == "":
		return started
	}
	if _, ok := w.Solved(); !ok {
		return edited
	}
	return solved
}

// answers returns the student's changes in those exercises that are solved.
func (s *session) answers(exercises []*exercise.Exercise) (changes []carry.Change) {
	for _, e := range exercises {
		if w, err := s.open(e); err == nil {
			if change, ok := w.Solved(); ok {
				changes = append(changes, change)
			}
		}
	}
	return changes
}

// next returns the exercise to do now, or nil if all are solved: one that is
// under way, or else the first that is new, counting on from the last solved.
func (s *session) next() *exercise.Exercise {
	var fresh []*exercise.Exercise
	passedOver := 0
	for _, e := range s.course() {
		switch s.progress(e) {
		case started, edited:
			return e
		case untouched:
			fresh = append(fresh, e)
		case solved:
			passedOver = len(fresh)
		}
	}
	if len(fresh) == 0 {
		return nil
	}
	return fresh[passedOver%len(fresh)]
}

// list prints a line for each exercise.
func (s *session) list(context.Context, []string) error {
	table := tabwriter.NewWriter(s.out, 0, 0, 2, ' ', 0)
	for _, e := range s.course() {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%d min\t%s\n", e.ID, s.progress(e), e.Chapter, e.Kind, e.Label, e.Minutes, e.Title)
	}
	return table.Flush()
}

// current returns the unsolved exercise that the user is in, or else the next.
func (s *session) current() *exercise.Exercise {
	if e, err := s.book.Find(s.inside); err == nil && s.progress(e) != solved {
		return e
	}
	return s.next()
}

// advise says what to do next.
func (s *session) advise(context.Context, []string) error {
	done := slices.DeleteFunc(slices.Clone(s.course()), func(e *exercise.Exercise) bool { return s.progress(e) != solved })
	s.sayf("You have solved %d of %d exercises.", len(done), len(s.course()))
	if len(done) > 0 {
		s.adviseRun(done[len(done)-1])
	}
	if e := s.current(); e != nil {
		verb := "start"
		if slices.Contains([]progress{started, edited}, s.progress(e)) {
			verb = "check"
		}
		s.sayf("Next: %s (%d minutes).\n\n    %s %s %s\n", e.Title, e.Minutes, s.program, verb, e.ID)
	}
	s.sayf("For the other commands: %s -h", s.program)
	return nil
}
