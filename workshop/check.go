package workshop

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"example.com/looptolog/internal/exercise"
	"example.com/looptolog/internal/gosrc"
	"example.com/looptolog/workshop/judge"
	"example.com/looptolog/workshop/space"
)

// place matches a file as the judge gives it. Its own name may have spaces.
var place = regexp.MustCompile(`[\w./\\-]*[/\\][^/\\:\n]+\.(go|txt|trace):`)

// check judges the student's code, and records the verdict.
func (s *session) check(ctx context.Context, e *exercise.Exercise) error {
	w, err := s.updated(e)
	if err != nil {
		return err
	}
	work, err := w.Work()
	if err != nil {
		return err
	}
	v, err := s.try(ctx, e, work, true)
	if err != nil && ctx.Err() == nil {
		// Only trying tells whether the race detector works here.
		if v, err = s.try(ctx, e, work, false); err == nil {
			s.sayf("This machine cannot run the race detector, which on most systems needs a C compiler,\nso a data race may go unnoticed.")
		}
	}
	if err != nil {
		return err
	}
	// A piece that recovers from panics can hide that of an emptied function.
	switch left := unwritten(e, work); {
	case len(left) == 0 || v.Outcome == judge.CompileError:
	case len(left) == len(e.Edit) || v.Outcome == judge.Unwritten || v.Outcome == judge.Passed:
		v = judge.Verdict{Outcome: judge.Unwritten, Details: left}
	default:
		v.Details = append(v.Details, left...)
	}

	if w, err = s.opened(e); err != nil { // again, as a hint may have been taken meanwhile
		return err
	}
	if w.Passed = ""; v.Outcome == judge.Passed {
		w.Passed = space.Digest(work)
	}
	if err := w.Save(); err != nil {
		return err
	}
	if v.Outcome != judge.Passed {
		s.sayf("%s", place.ReplaceAllStringFunc(v.String(), func(at string) string {
			if filepath.IsAbs(at) {
				return at
			}
			return s.path(w.Dir(), at)
		}))
		s.sayf("\nFor a hint: %s hint %s", s.program, e.ID)
		return errReported
	}
	s.sayf("Solved: %s.\nTo compare it with the book's answer: %s diff %s", e.Title, s.program, e.ID)
	s.adviseRun(e)
	if next := s.next(); next != nil {
		s.sayf("Next: %s start %s", s.program, next.ID)
	}
	return nil
}

// unwritten lists the functions that are still as they were handed out, empty.
func unwritten(e *exercise.Exercise, work gosrc.Files) (left []string) {
	for _, n := range e.Edit {
		empty := fmt.Sprintf("{ panic(%q) }", exercise.Unwritten+n.Name)
		if d, err := work.Find(n.Dir, n.Name); err == nil && strings.HasSuffix(strings.Join(strings.Fields(d.Text()), " "), empty) {
			left = append(left, fmt.Sprintf("%s: %s is still empty", d.Pos(), n.Name))
		}
	}
	return left
}

// try runs the book's tests on the student's code, away from the workspace, so
// that nothing else there has a say.
func (s *session) try(ctx context.Context, e *exercise.Exercise, work gosrc.Files, race bool) (judge.Verdict, error) {
	starter, err := e.Starter()
	if err != nil {
		return judge.Verdict{}, err
	}
	solution, err := e.Solution()
	if err != nil {
		return judge.Verdict{}, err
	}
	given, err := judge.Assemble(s.book.FS, e, starter)
	if err != nil {
		return judge.Verdict{}, err
	}
	changes := starter.With(nil)
	for name := range given.Files.Only(gosrc.IsCode) { // a file that was deleted stays so
		dir := path.Dir(name)
		if starter[name] != nil || slices.ContainsFunc(e.Edit, func(n exercise.Name) bool { return n.Dir == dir }) {
			changes[name] = nil
		}
	}
	answer, errAnswer := judge.Assemble(s.book.FS, e, changes.With(work))
	reference, errReference := judge.Assemble(s.book.FS, e, solution)
	if err := cmp.Or(errAnswer, errReference); err != nil {
		return judge.Verdict{}, err
	}
	trial := &judge.Trial{Module: answer, Race: race, Compiling: s.compiling}
	trial.Reference = &judge.Trial{Module: reference, Race: race, Binaries: s.cached(e.ID)}
	defer trial.Close()
	defer trial.Reference.Close()
	return trial.Run(ctx)
}

// compiling shows that a long compilation is alive, until done is called.
func (s *session) compiling() (done func()) {
	stop, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		sign, end := "Compiling, which can take a minute the first time.", ""
		for tick := time.Tick(2 * time.Second); ; sign, end = ".", "\n" {
			select {
			case <-tick:
				fmt.Fprint(s.out, sign)
			case <-stop:
				fmt.Fprint(s.out, end)
				return
			}
		}
	}()
	return func() { close(stop); <-stopped }
}
