package workshop

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"example.com/looptolog/internal/diag"
	"example.com/looptolog/internal/exercise"
	"example.com/looptolog/internal/gosrc"
	"example.com/looptolog/internal/textfile"
	"example.com/looptolog/workshop/judge"
	"example.com/looptolog/workshop/plan"
)

const (
	// choiceFile, beside the workspaces, holds a plan's name or absolute path.
	choiceFile = ".plan"
	// noPlan is the name that stands for the whole book.
	noPlan = "none"
)

// course returns the exercises to do: those of the plan, or else the book's.
func (s *session) course() []*exercise.Exercise {
	if s.plan != nil {
		return s.plan.Exercises()
	}
	return s.book.Exercises
}

// followPlan reads the chosen plan afresh, so that an edit counts at once.
func (s *session) followPlan() error {
	choice, err := textfile.ReadFile(filepath.Join(s.shelf, choiceFile))
	if err != nil {
		return nil // none has been chosen
	}
	if s.plan, err = s.readPlan(strings.TrimSuffix(string(choice), "\n")); err != nil {
		return fmt.Errorf("%w\nMend the plan, or go on without one: %s plan %s", err, s.program, noPlan)
	}
	return nil
}

// planNames lists the plans that come with the book.
func (s *session) planNames() (names []string) {
	files, _ := fs.Glob(s.book.FS, "plans/*.txt")
	for _, file := range files {
		names = append(names, strings.TrimSuffix(path.Base(file), ".txt"))
	}
	return append(names, noPlan)
}

// readPlan reads one of the book's plans, or the file at an absolute path.
func (s *session) readPlan(choice string) (plan.Plan, error) {
	name, open := "plans/"+choice+".txt", s.book.FS.Open
	if choice == noPlan {
		return nil, nil
	} else if filepath.IsAbs(choice) {
		name, open = s.path(choice), func(string) (fs.File, error) { return os.Open(choice) }
	}
	file, err := open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return plan.Read(name, file, s.book)
}

// choosePlan chooses a plan if one is named, and shows the timetable.
func (s *session) choosePlan(_ context.Context, args []string) (err error) {
	names := s.planNames()
	if len(args) > 0 {
		choice := args[0]
		if !slices.Contains(names, choice) {
			if info, err := os.Stat(s.absolute(choice)); err != nil || !info.Mode().IsRegular() {
				return usageError{fmt.Errorf("%q is neither a file nor one of %s%s", choice, strings.Join(names, ", "), diag.Hint(choice, slices.Values(names)))}
			}
			choice = s.absolute(choice)
		}
		if s.plan, err = s.readPlan(choice); err != nil {
			return err
		}
		if err := judge.Write(s.shelf, gosrc.Files{choiceFile: []byte(choice)}); err != nil {
			return err
		}
	}
	if err := s.followPlan(); err != nil {
		return err
	}
	if s.plan == nil {
		s.sayf("You are following the whole book. To follow a plan: %s plan %s|FILE", s.program, strings.Join(names, "|"))
	}
	return s.timetable()
}

// timetable prints the plan, with the time of each step.
func (s *session) timetable() error {
	table := tabwriter.NewWriter(s.out, 0, 0, 2, ' ', 0)
	for i, day := range s.plan {
		fmt.Fprintf(table, "Day %d\n", i+1)
		now := day.Start
		for _, step := range day.Steps {
			what, state := string(step.Kind), progress("")
			if e := step.Exercise; e != nil {
				what, state = e.ID, s.progress(e)
			}
			fmt.Fprintf(table, "  %s\t%s\t%s\t%d min\t%s\n", now.Format(plan.Clock), what, state, step.Minutes, step.Title)
			now = now.Add(time.Duration(step.Minutes) * time.Minute)
		}
		fmt.Fprintf(table, "  %s  end\n", now.Format(plan.Clock))
	}
	return table.Flush()
}

// adviseRun points to run, if that follows an exercise in the plan.
func (s *session) adviseRun(e *exercise.Exercise) {
	if s.plan.RunsAfter(e) {
		s.sayf("The plan now puts your code to work: %s run", s.program)
	}
}

// absolute returns the place of a file that the user has named.
func (s *session) absolute(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.here, name)
}
