package workshop

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/looptolog/internal/exercise"
	"example.com/looptolog/internal/gosrc"
	"example.com/looptolog/workshop/carry"
	"example.com/looptolog/workshop/kit"
)

// run builds jobd from the student's answers, and becomes it.
func (s *session) run(ctx context.Context, args []string) error {
	source, err := kit.Server(s.book.FS)
	if err != nil {
		return err
	}
	b := blend{source: source, binary: s.cached("jobd.exe"), leftOut: make(map[string]string)}
	done := s.compiling()
	err = b.make(ctx, s.answers(byPrecedence(s.book.Exercises)))
	if done(); err != nil {
		return err
	}
	s.credit(&b)
	s.sayf("Ctrl+C stops jobd. For some work, run in another terminal: %s load%s\n", s.program, portIn(args))
	return become(b.binary, append([]string{"-data", s.path(s.shelf, "jobd-data")}, args...))
}

// listenFlag matches jobd's flag for its address, and the port in that.
var listenFlag = regexp.MustCompile(`-listen[ =](?:\S*:)?(\d+)(?: |$)`)

// portIn returns what load has to be told, if jobd's flags name a port.
func portIn(flags []string) string {
	switch m := listenFlag.FindStringSubmatch(strings.Join(flags, " ")); {
	case m == nil:
		return ""
	case m[1] == "0": // jobd will choose one, and say which
		return " PORT"
	default:
		return " " + m[1]
	}
}

// byPrecedence orders exercises so that of two answers that clash, the one that
// is more the student's own comes first and is kept. A fix is a line or two, and
// so is a warm-up whose functions a larger build exercise empties again.
func byPrecedence(exercises []*exercise.Exercise) []*exercise.Exercise {
	rank := func(e *exercise.Exercise) int {
		warmUp := e.Kind == exercise.Build && slices.ContainsFunc(exercises, func(other *exercise.Exercise) bool {
			return other.Kind == exercise.Build && len(other.Edit) > len(e.Edit) &&
				slices.ContainsFunc(other.Edit, func(n exercise.Name) bool { return n.Dir == e.Edit[0].Dir && n.Name == e.Edit[0].Name })
		})
		if warmUp || e.Kind == exercise.Fix {
			return 1
		}
		return 0
	}
	return slices.SortedStableFunc(slices.Values(exercises), func(a, b *exercise.Exercise) int { return rank(a) - rank(b) })
}

// A blend is jobd with as many of the student's answers as go together.
type blend struct {
	source  gosrc.Files
	binary  string
	dirs    []string          // the packages that jobd is made of
	leftOut map[string]string // why, by id
}

// make builds the binary. Answers that each compiled alone may not together, as
// when one renames a field that another uses. Then it adds them one at a time.
func (b *blend) make(ctx context.Context, answers []carry.Change) error {
	if b.try(ctx, answers) == nil {
		return nil
	}
	if err := b.try(ctx, nil); err != nil {
		return fmt.Errorf("jobd cannot be built even from the book's own code: %w", err)
	}
	var kept []carry.Change
	for _, answer := range answers {
		if err := b.try(ctx, append(kept, answer)); err == nil {
			kept = append(kept, answer)
		} else {
			_, complaint, _ := strings.Cut(err.Error(), "\n")
			b.leftOut[answer.Name] = "it does not compile with the rest:\n      " + strings.ReplaceAll(complaint, "\n", "\n      ")
		}
	}
	return ctx.Err()
}

// try builds jobd with some answers. If it cannot, nothing has changed.
func (b *blend) try(ctx context.Context, answers []carry.Change) error {
	code, clashes := carry.Onto(b.source, answers...)
	dirs, err := kit.Build(ctx, code, b.binary)
	if err != nil {
		return err
	}
	b.dirs = dirs
	for _, clash := range clashes {
		b.leftOut[clash.Change] = fmt.Sprintf("it clashes with %s over %s", clash.With, clash.Symbol)
	}
	return nil
}

// credit says whose code each piece is, and what was left out.
func (s *session) credit(b *blend) {
	var chapters, left []string
	yours := make(map[string][]string)
	for _, e := range s.book.Exercises {
		if !slices.Contains(chapters, e.Chapter) {
			chapters = append(chapters, e.Chapter)
		}
		why := b.leftOut[e.ID]
		switch s.progress(e) {
		case untouched, unavailable:
			continue
		case started:
			why = "it has not passed its check"
		case edited:
			why = "it has changed since it passed; check it again"
		case damaged:
			why = "its workspace is damaged"
		}
		var names []string
		for _, n := range e.Edit {
			if slices.Contains(b.dirs, n.Dir) {
				names = append(names, n.Name)
			}
		}
		if len(names) == 0 {
			why = cmp.Or(why, "jobd does not use "+e.Edit[0].Dir)
		}
		if why != "" {
			left = append(left, fmt.Sprintf("  %s: %s", e.ID, why))
		} else {
			yours[e.Chapter] = append(yours[e.Chapter], fmt.Sprintf("%s (%s)", e.ID, strings.Join(names, ", ")))
		}
	}
	s.sayf("This jobd is made of:")
	for _, chapter := range chapters {
		if len(yours[chapter]) == 0 {
			s.sayf("  %-10s the book's", chapter)
		}
		for _, answer := range yours[chapter] {
			s.sayf("  %-10s yours: %s", chapter, answer)
		}
	}
	if len(yours) > 0 {
		s.sayf("Every other function is the book's.")
	}
	if len(left) > 0 {
		s.sayf("Left out:\n%s", strings.Join(left, "\n"))
	}
}
