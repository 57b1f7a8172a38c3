package workshop

import (
	"context"
	"go/format"
	"path"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"example.com/looptolog/internal/exercise"
)

// hint shows the hints that the student has seen, and one more.
func (s *session) hint(_ context.Context, e *exercise.Exercise) error {
	w, err := s.opened(e)
	if err != nil {
		return err
	}
	w.Hints = min(w.Hints, len(e.Hints)-1) + 1
	for i, hint := range e.Hints[:w.Hints] {
		s.sayf("Hint %d of %d\n%s\n", i+1, len(e.Hints), hint.Text)
	}
	if w.Hints == len(e.Hints) {
		s.sayf("That is all of them. For the answer: %s solution %s", s.program, e.ID)
	}
	return w.Save()
}

// solution shows the book's answer and its explanation.
func (s *session) solution(_ context.Context, e *exercise.Exercise) error {
	answer, err := e.Answer()
	if err != nil {
		return err
	}
	for _, d := range answer {
		s.sayf("%s\n", d.Text())
	}
	s.sayf("%s", e.Explanation.Text)
	return nil
}

// diff compares the student's code with the book's answer.
func (s *session) diff(_ context.Context, e *exercise.Exercise) error {
	w, err := s.opened(e)
	if err != nil {
		return err
	}
	answer, err := e.Answer()
	if err != nil {
		return err
	}
	work, err := w.Work()
	if err != nil {
		return err
	}
	s.sayf("Lines with - are yours, and lines with + are the book's.")
	for _, d := range answer {
		var yours []byte
		if own, err := work.Find(path.Dir(d.File.Path), d.Names[0]); err == nil {
			yours = formatted(own.Text())
			s.sayf("\n%s:%d: %s", s.path(w.Dir(), own.File.Path), own.Pos().Line, d.Names[0])
		} else {
			s.sayf("\n%s (%v)", d.Names[0], err)
		}
		_, hunks, differ := strings.Cut(string(diff.Diff("", yours, "", formatted(d.Text()))), "\n@@")
		if !differ {
			s.sayf("  is the same as the book's")
			continue
		}
		for line := range strings.Lines(hunks[strings.Index(hunks, "\n")+1:]) {
			if strings.HasPrefix(line, "@@") { // whose numbers are not those of the file
				line = "..."
			}
			s.sayf("%s", strings.TrimSuffix(line, "\n"))
		}
	}
	return nil
}

// formatted lays a declaration out as gofmt does, so that spacing is no difference.
func formatted(decl string) []byte {
	text, err := format.Source([]byte(decl + "\n"))
	if err != nil {
		return []byte(decl + "\n")
	}
	return text
}
