// Package exercise reads a book's exercises, and derives each one's starter,
// solution and other answers from the book's own source. It runs nothing.
package exercise

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"example.com/looptolog/internal/diag"
	"example.com/looptolog/internal/textfile"
)

// contents is the file that puts the chapters in order.
const contents = "chapters/README.md"

// A Kind says how the starter is made.
type Kind string

// The kinds of exercise.
const (
	Build  Kind = "build"  // functions are emptied
	Fix    Kind = "fix"    // a bug is put back
	Extend Kind = "extend" // something is missing from the piece
)

// A Label says whether an exercise is for everyone.
type Label string

// The labels.
const (
	Core    Label = "core"
	Stretch Label = "stretch"
)

// A Need is something that not every machine has.
type Need string

// What an exercise can need.
const (
	Race  Need = "race"
	Linux Need = "linux"
	Unix  Need = "unix"
)

// A Name is a declaration, or a selector of tests, in a folder of the book.
type Name struct {
	Dir, Name string
	At        diag.Pos // where the exercise gives it
}

// Prose is a stretch of Markdown from an exercise's README.
type Prose struct {
	Text string
	At   diag.Pos // its first line
}

// An Exercise is one folder chapters/CHAPTER/exercises/N-ID.
type Exercise struct {
	ID      string
	Number  int    // the N, which orders it within its chapter
	Chapter string // such as "reactor"
	Dir     string

	Title      string
	Kind       Kind
	Label      Label
	Minutes    int
	After      []string // ids
	Trains     []string
	Edit       []Name
	Tests      []Name // never empty: by default one selector, "", takes every test
	Needs      []Need
	Concurrent bool
	Scenario   string // one in the chapter's testdata whose trace the bug changes

	Task        Prose
	Hints       []Prose
	Explanation Prose // of the solution
	Stuck       Prose

	Wrong, Right []string // the other answers, for [Exercise.Variant]

	book    *Book
	files   []string // what its folder holds
	afterAt diag.Pos
}

// A Book is the exercises of a book, in the order of its contents.
type Book struct {
	FS        fs.FS
	Exercises []*Exercise

	folders sync.Map // of [Exercise.Code], by path
}

var (
	chapterLink = regexp.MustCompile(`(?m)^\s*(?:[-*+]|\d+[.)])\s+\W*\[[^\]]*\]\((?:\./)?([^/()]+)/README\.md\)`)
	folderName  = regexp.MustCompile(`^(\d{1,6})-([a-z0-9][a-z0-9-]*)$`)
)

// Load reads every exercise. Its error lists all the faults that it found, and
// unless there are no contents it also returns the exercises that have none.
// Changes to code are not read until they are asked for.
func Load(book fs.FS) (*Book, error) {
	front, err := readText(book, contents)
	if err != nil {
		return nil, err
	}
	b := &Book{FS: book}
	var problems diag.List
	seen := make(map[string]bool) // chapters by their folders, and ids
	for _, link := range chapterLink.FindAllSubmatch(front, -1) {
		dir := path.Join("chapters", string(link[1]), "exercises")
		if !seen[dir] {
			seen[dir] = true
			b.loadChapter(dir, seen, &problems)
		}
	}
	for _, e := range b.Exercises {
		for _, id := range e.After {
			if !seen[id] {
				_, err := b.Find(id)
				problems.Add(e.afterAt, err)
			}
		}
	}
	return b, problems.Err()
}

// loadChapter adds the exercises in a folder, which need not exist.
func (b *Book) loadChapter(dir string, seen map[string]bool, problems *diag.List) {
	first := len(b.Exercises)
	entries, _ := fs.ReadDir(b.FS, dir)
	for _, entry := range entries {
		at := diag.Pos{File: path.Join(dir, entry.Name())}
		switch name := folderName.FindStringSubmatch(entry.Name()); {
		case !entry.IsDir() || strings.HasPrefix(entry.Name(), "."):
		case name == nil:
			problems.Addf(at, "name an exercise's folder N-ID, in lower case, as in 2-timer-heap")
		case seen[name[2]]:
			problems.Addf(at, "an earlier exercise has the id %s", name[2])
		default:
			e := &Exercise{ID: name[2], Chapter: path.Base(path.Dir(dir)), Dir: at.File, book: b}
			e.Number, _ = strconv.Atoi(name[1])
			seen[e.ID] = true
			faults := slices.Concat(e.readREADME(), e.readFolder())
			if *problems = append(*problems, faults...); len(faults) == 0 {
				b.Exercises = append(b.Exercises, e)
			}
		}
	}
	slices.SortStableFunc(b.Exercises[first:], func(x, y *Exercise) int { return cmp.Compare(x.Number, y.Number) })
}

// Find returns the exercise with an id, or an error that suggests one.
func (b *Book) Find(id string) (*Exercise, error) {
	var ids []string
	for _, e := range b.Exercises {
		if e.ID == id {
			return e, nil
		}
		ids = append(ids, e.ID)
	}
	hint := diag.Hint(id, slices.Values(ids))
	for _, e := range b.Exercises {
		if hint == "" && (e.Chapter == id || strings.Contains(e.ID, id)) {
			hint = fmt.Sprintf("; did you mean %q?", e.ID)
		}
	}
	return nil, fmt.Errorf("there is no exercise %.80q%s", id, hint)
}

// readFolder lists the exercise's files, and checks them against its kind.
func (e *Exercise) readFolder() (problems diag.List) {
	entries, err := fs.ReadDir(e.book.FS, e.Dir)
	here := diag.Pos{File: e.Dir}
	problems.Add(here, err)
	changed := false
	for _, entry := range entries {
		file := entry.Name()
		e.files = append(e.files, file)
		at := diag.Pos{File: path.Join(e.Dir, file)}
		switch name := strings.TrimSuffix(strings.TrimSuffix(file, goSuffix), diffSuffix); {
		case path.Ext(file) == ".go":
			problems.Addf(at, "name this %s.txt, or it is compiled with the book", file)
		case name == file || strings.HasSuffix(name, "_test") || strings.HasPrefix(name, "."):
		case strings.HasPrefix(name, "wrong-"):
			e.Wrong = slices.Compact(append(e.Wrong, name))
		case strings.HasPrefix(name, "right-"):
			e.Right = slices.Compact(append(e.Right, name))
		case name == "bug" && e.Kind == Fix, name == "solution" && e.Kind == Extend:
			changed = true
		default:
			problems.Addf(at, "a change is named wrong-WHY, right-HOW, bug (in a fix exercise) or solution (in an extend exercise)")
		}
	}
	if name := map[Kind]string{Fix: "bug", Extend: "solution"}[e.Kind]; name != "" && !changed {
		problems.Addf(here, "the kind %s needs %s%s or %s%s", e.Kind, name, goSuffix, name, diffSuffix)
	}
	return problems
}

// RunsOn reports whether the exercise can be done on a system, named as in GOOS.
func (e *Exercise) RunsOn(goos string) bool {
	return !(slices.Contains(e.Needs, Linux) && goos != "linux" || slices.Contains(e.Needs, Unix) && goos == "windows")
}

// readText reads a text file of the book.
func readText(book fs.FS, name string) ([]byte, error) {
	raw, err := fs.ReadFile(book, name)
	if err != nil {
		return nil, err
	}
	return textfile.Read(name, bytes.NewReader(raw))
}
