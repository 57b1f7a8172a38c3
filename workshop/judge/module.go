package judge

import (
	"fmt"
	"go/ast"
	"go/doc"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"

	"example.com/looptolog/internal/diag"
	"example.com/looptolog/internal/exercise"
	"example.com/looptolog/internal/gosrc"
)

// A Test is one run of a test binary.
type Test struct {
	Dir  string
	Name string // of a top-level test or example
	Sub  string // a selector of its subtests, to try those before the rest
}

// A Module is as much of the book as one answer to an exercise needs.
type Module struct {
	Path  string // the book's own module path
	Files gosrc.Files
	Tests []Test   // in the order in which they are run
	Edit  []string // the functions that the student works on
}

// Assemble lays changes over the book, and takes the packages that the exercise
// tests, with the tests that it selects and no others, and what those import.
// A change that is nil deletes its file.
func Assemble(book fs.FS, e *exercise.Exercise, changes gosrc.Files) (*Module, error) {
	a := newAssembly(book, e, changes)
	for _, selector := range e.Tests {
		a.choose(selector)
	}
	for _, t := range a.Tests { // subtests only go first: plain go test runs them all
		if t.Sub = ""; !slices.Contains(a.Tests, t) {
			a.Tests = append(a.Tests, t)
		}
	}
	for _, name := range a.Files.Only(gosrc.IsTest).Paths() {
		a.problems.Add(diag.Pos{File: name}, a.prune(name))
		a.follow(name)
		a.take(path.Dir(name))
		a.copy(path.Join(path.Dir(name), "testdata"))
	}
	for _, n := range e.Edit {
		a.take(n.Dir)
		a.Edit = append(a.Edit, n.Name)
	}
	return &a.Module, a.problems.Err()
}

// An assembly is a module in the making.
type assembly struct {
	Module
	book     fs.FS
	exercise *exercise.Exercise
	changes  gosrc.Files
	taken    map[string]bool
	problems diag.List
}

// newAssembly returns a module that has no package yet.
func newAssembly(book fs.FS, e *exercise.Exercise, changes gosrc.Files) *assembly {
	a := &assembly{book: book, exercise: e, changes: changes, taken: make(map[string]bool)}
	a.Files = make(gosrc.Files)
	a.copy("go.mod")
	a.copy("go.sum")
	a.Path = modfile.ModulePath(a.Files["go.mod"])
	return a
}

// copy takes a file or a folder as it is, if the book has it.
func (a *assembly) copy(top string) {
	fs.WalkDir(a.book, top, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && a.Files[name] == nil {
			a.Files[name], err = fs.ReadFile(a.book, name)
			a.problems.Add(diag.Pos{File: name}, err)
		}
		return nil
	})
}

// folder returns the Go files of a folder, as changed.
func (a *assembly) folder(dir string) gosrc.Files {
	files, err := a.exercise.Code(dir)
	a.problems.Add(diag.Pos{File: dir}, err)
	files = files.With(a.changes)
	return files.Only(func(name string) bool { return path.Dir(name) == dir && files[name] != nil })
}

// take adds a package's code, and all that it refers to.
func (a *assembly) take(dir string) {
	if !a.taken[dir] {
		a.taken[dir] = true
		for name, text := range a.folder(dir).Only(gosrc.IsCode) {
			a.Files[name] = text
			a.follow(name)
		}
	}
}

// embedded matches the patterns of a go:embed line.
var embedded = regexp.MustCompile(`(?m)^//go:embed (.*)`)

// follow takes what a file imports or embeds, and for a test whatever it names
// by a relative path, such as "./hello" or "../testdata".
func (a *assembly) follow(name string) {
	file, err := gosrc.Parse(name, a.Files[name])
	if err != nil {
		return // the compiler will say it better
	}
	for _, i := range file.Imports() {
		if dir, ok := strings.CutPrefix(i.Path, a.Path+"/"); ok {
			a.take(dir)
		}
	}
	for _, line := range embedded.FindAllSubmatch(file.Text, -1) {
		for pattern := range strings.FieldsSeq(string(line[1])) {
			matches, _ := fs.Glob(a.book, path.Join(path.Dir(name), pattern))
			for _, match := range matches {
				a.copy(match)
			}
		}
	}
	for n := range ast.Preorder(file.Syntax) {
		if s, ok := n.(*ast.BasicLit); ok && gosrc.IsTest(name) && s.Kind == token.STRING {
			relative, _ := strconv.Unquote(s.Value)
			target := path.Join(path.Dir(name), relative)
			if !strings.HasPrefix(relative, "./") && !strings.HasPrefix(relative, "../") || !fs.ValidPath(target) {
				continue
			}
			if info, err := fs.Stat(a.book, target); err == nil && (!info.IsDir() || strings.Contains(target, "/testdata")) {
				a.copy(target)
			} else if err == nil {
				a.take(target)
			}
		}
	}
}

// runnable matches the functions that go test calls, and TestMain.
var runnable = regexp.MustCompile(`^(Test|Fuzz|Example|Benchmark)($|[^a-z.][^.]*$)`)

// choose adds the tests that a selector matches.
func (a *assembly) choose(selector exercise.Name) {
	top, sub, _ := strings.Cut(selector.Name, "/")
	pattern, err := regexp.Compile("^" + top)
	if err != nil {
		a.problems.Add(selector.At, err)
		return
	}
	files := a.folder(selector.Dir).Only(gosrc.IsTest)
	a.Files = a.Files.With(files)
	var known []string
	for _, name := range files.Only(files.Builds).Paths() {
		file, err := gosrc.Parse(name, files[name])
		if a.problems.Add(selector.At, err); err == nil {
			known = append(known, testsOf(file)...)
		}
	}
	if !slices.ContainsFunc(known, pattern.MatchString) {
		a.problems.Addf(selector.At, "no test in %s matches %q%s", selector.Dir, top, diag.Hint(top, slices.Values(known)))
	}
	for _, name := range known {
		if t := (Test{selector.Dir, name, sub}); pattern.MatchString(name) && !slices.Contains(a.Tests, t) {
			a.Tests = append(a.Tests, t)
		}
	}
}

// testsOf lists what plain go test would run of a file.
func testsOf(file *gosrc.File) (names []string) {
	for _, d := range file.Decls {
		kind := runnable.FindStringSubmatch(d.Names[0])
		if kind != nil && d.Names[0] != "TestMain" && (kind[1] == "Test" || kind[1] == "Fuzz") {
			names = append(names, d.Names[0])
		}
	}
	for _, example := range doc.Examples(file.Syntax) {
		if example.Output != "" || example.EmptyOutput {
			names = append(names, "Example"+example.Name)
		}
	}
	return names
}

// prune takes out of a file the tests that were not chosen, so that plain go
// test judges as the workshop does.
func (a *assembly) prune(name string) error {
	file, err := gosrc.Parse(name, a.Files[name])
	if err != nil {
		return err
	}
	kept := len(file.Decls)
	for _, d := range slices.Backward(file.Decls) {
		chosen := func(t Test) bool { return t.Dir == path.Dir(name) && t.Name == d.Names[0] }
		if runnable.MatchString(d.Names[0]) && d.Names[0] != "TestMain" && !slices.ContainsFunc(a.Tests, chosen) {
			a.Files[name] = slices.Concat(a.Files[name][:d.Start], a.Files[name][d.End:])
			kept--
		}
	}
	switch kept {
	case 0:
		delete(a.Files, name)
	case len(file.Decls):
	default:
		return a.Files.Tidy(name, nil)
	}
	return nil
}

// Write puts files into a folder.
func Write(dir string, files gosrc.Files) error {
	for name, text := range files {
		if !filepath.IsLocal(name) {
			return fmt.Errorf("%s would be outside %s", name, dir)
		}
		file := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(file, text, 0o666); err != nil {
			return err
		}
	}
	return nil
}
