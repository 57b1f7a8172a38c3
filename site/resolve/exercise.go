package resolve

import (
	"bytes"
	"slices"

	"github.com/rogpeppe/go-internal/diff"

	"example.com/looptolog/internal/exercise"
	"example.com/looptolog/internal/textfile"
	"example.com/looptolog/site/load"
	"example.com/looptolog/site/route"
	"example.com/looptolog/site/source"
)

// An Exercise is an exercise with its prose resolved and its answer found.
type Exercise struct {
	*load.Exercise
	Parts   map[exercise.Prose]*Page
	Answers []*source.Symbol // the book's declarations that give it away
	Code    Listings         // the solution of a build exercise
	Changes []Change         // that of any other
}

// A Change is what a solution does to one file.
type Change struct {
	Path  string
	New   []byte   // the whole file, if the book lacks it
	Hunks [][]byte // otherwise, lines that start with "-", "+" or a space
}

// exercise resolves one of the exercises at the end of this page.
func (p *Page) exercise(loaded *load.Exercise) *Exercise {
	e := &Exercise{Exercise: loaded, Parts: make(map[exercise.Prose]*Page)}
	for _, prose := range slices.Concat([]exercise.Prose{e.Task}, e.Hints, []exercise.Prose{e.Explanation, e.Stuck}) {
		if doc := e.Docs[prose]; doc != nil {
			part := *p // which shares the page's maps, and goes on with its figures
			part.Doc, part.Exercises = doc, nil
			part.resolveProse()
			p.figures, p.problems = part.figures, part.problems
			e.Parts[prose] = &part
		}
	}
	if e.Kind == exercise.Build {
		for _, name := range e.Edit {
			s, err := p.book.Code.Lookup(name.Dir, name.Name)
			if p.report(name.At, err); err == nil {
				e.Answers, e.Code = append(e.Answers, s), e.Code.with(s)
			}
		}
	}
	for _, name := range e.Changed.Paths() {
		e.compare(name, p.book.Code.FilesAt(name))
	}
	return e
}

// compare sets a changed file against the book's own, if the book has it.
func (e *Exercise) compare(name string, own []*source.File) {
	change, changed := Change{Path: name}, e.Changed[name]
	switch {
	case own == nil && e.Kind == exercise.Fix:
		change.Hunks = hunks(changed, nil)
	case own == nil:
		change.New = changed
	case e.Kind == exercise.Fix:
		change.Hunks = hunks(changed, own[0].Text)
		for _, s := range own[0].Symbols {
			// A bug that only rewords a comment hides nothing.
			if code := own[0].Slice(textfile.Range{First: s.Line, Last: s.Lines.Last}); !s.Member && !bytes.Contains(changed, code) {
				e.Answers = append(e.Answers, s)
			}
		}
	default:
		change.Hunks = hunks(own[0].Text, changed)
	}
	e.Changes = append(e.Changes, change)
}

// hunks returns the hunks of a unified diff, without their headers.
func hunks(before, after []byte) [][]byte {
	parts := bytes.Split(diff.Diff("", before, "", after), []byte("\n@@"))[1:]
	for i := range parts {
		_, parts[i], _ = bytes.Cut(parts[i], []byte("\n"))
	}
	return parts
}

// ExerciseTarget returns the place of an exercise, at the end of its chapter.
func ExerciseTarget(e *exercise.Exercise) route.Target {
	return route.Target{File: route.Page("chapters/" + e.Chapter + "/README.md"), Fragment: "exercise:" + e.ID}
}
