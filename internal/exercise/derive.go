package exercise

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"example.com/looptolog/internal/diag"
	"example.com/looptolog/internal/gosrc"
)

// The two forms of a change.
const (
	goSuffix   = ".go.txt"
	diffSuffix = ".diff"
)

// Unwritten begins the message with which an emptied function panics. Its name
// follows.
const Unwritten = "not yet written: "

// Starter returns what the student is given. Like Solution and Variant, it
// returns only the files that differ from the book's, further tests included.
func (e *Exercise) Starter() (gosrc.Files, error) {
	d := e.draft()
	switch e.Kind {
	case Build:
		d.empty(e.Edit)
	case Fix:
		d.apply("bug")
	case Extend:
		declared := d.declare("solution")
		d.empty(slices.DeleteFunc(slices.Clone(e.Edit), func(n Name) bool {
			return !slices.Contains(declared, Name{Dir: n.Dir, Name: n.Name})
		}))
	}
	return d.finish()
}

// Solution returns the book's answer.
func (e *Exercise) Solution() (gosrc.Files, error) {
	d := e.draft()
	d.apply("solution")
	for _, n := range e.Edit {
		_, err := d.find(n)
		d.problems.Add(n.At, err)
	}
	return d.finish()
}

// Variant returns one of the answers that Wrong and Right name.
func (e *Exercise) Variant(name string) (gosrc.Files, error) {
	d := e.draft()
	d.apply("solution")
	d.apply(name)
	return d.finish()
}

// A draft is the book's code while it is being changed.
type draft struct {
	*Exercise
	original, code gosrc.Files // of the folders that have been opened
	opened         map[string]bool
	imports        []gosrc.Import // what the changes offer
	problems       diag.List
}

// draft starts from the book's code.
func (e *Exercise) draft() *draft {
	return &draft{Exercise: e, opened: make(map[string]bool), code: make(gosrc.Files)}
}

// open reads a folder, the first time that it is wanted.
func (d *draft) open(dir string) {
	if !d.opened[dir] {
		d.opened[dir] = true
		files, err := d.Code(dir)
		d.problems.Add(diag.Pos{File: dir}, err)
		d.original, d.code = d.original.With(files), d.code.With(files)
	}
}

// find returns a declaration as it now stands.
func (d *draft) find(n Name) (gosrc.Decl, error) {
	d.open(n.Dir)
	return d.code.Find(n.Dir, n.Name)
}

// empty takes the bodies out of functions.
func (d *draft) empty(names []Name) {
	for _, n := range names {
		decl, err := d.find(n)
		if err == nil {
			err = d.code.SetBody(decl, fmt.Sprintf("panic(%q)", Unwritten+n.Name))
		}
		d.problems.Add(n.At, err)
	}
}

// apply makes a change, in whichever forms it has.
func (d *draft) apply(name string) {
	d.declare(name)
	if file, text := d.read(name + diffSuffix); text != nil {
		d.patch(file, string(text))
	}
}

// read returns the path and text of one of the exercise's files, if it exists.
func (d *draft) read(name string) (file string, text []byte) {
	if file = path.Join(d.Dir, name); slices.Contains(d.files, name) {
		var err error
		text, err = readText(d.book.FS, file)
		d.problems.Add(diag.Pos{File: file}, err)
	}
	return file, text
}

// parse returns one of the exercise's Go files, or nil, and the folder that its
// package clause points to.
func (d *draft) parse(name string) (*gosrc.File, string) {
	file, text := d.read(name)
	if text == nil {
		return nil, ""
	}
	parsed, err := gosrc.Parse(file, text)
	if err != nil {
		d.problems.Add(diag.Pos{File: file}, err)
		return nil, ""
	}
	pkg := strings.TrimSuffix(parsed.Syntax.Name.Name, "_test")
	for _, n := range slices.Concat(d.Edit, d.Tests, []Name{{Dir: d.chapterDir()}, {Dir: path.Join(d.chapterDir(), pkg)}}) {
		d.open(n.Dir)
		if files, _ := d.code.Package(n.Dir); len(files) > 0 && files[0].Syntax.Name.Name == pkg {
			return parsed, n.Dir
		}
	}
	d.problems.Addf(diag.Pos{File: file, Line: 1}, "%s has no package %s", d.chapterDir(), pkg)
	return nil, ""
}

// declare applies NAME.go.txt, and returns what it declares. What is new goes
// into a file named after the exercise.
func (d *draft) declare(name string) (declared []Name) {
	file, dir := d.parse(name + goSuffix)
	if file == nil {
		return nil
	}
	d.imports = append(file.Imports(), d.imports...)
	replaces := false
	for _, decl := range file.Decls {
		for _, symbol := range decl.Names {
			old, err := d.code.Find(dir, symbol)
			replaces = replaces || err == nil
			// The piece may have gained the name since the extension was written.
			if err == nil && name == "solution" {
				d.problems.Addf(decl.Pos(), "%s already declares %s; give this one another name, or change that one with solution.diff", old.File.Path, symbol)
			}
		}
		d.problems.Add(decl.Pos(), d.code.Put(path.Join(dir, d.ID+".go"), decl))
		declared = append(declared, Name{Dir: dir, Name: decl.Names[0]})
	}
	// A right answer with a misspelt name would pass without ever being run.
	if !replaces && name != "solution" && !slices.Contains(d.files, name+diffSuffix) {
		d.problems.Addf(diag.Pos{File: file.Path}, "this replaces no declaration, so nothing would call it; is a name misspelt?")
	}
	return declared
}

// finish mends the imports, adds the further tests, and returns what changed.
func (d *draft) finish() (gosrc.Files, error) {
	isChanged := func(name string) bool { return !bytes.Equal(d.code[name], d.original[name]) }
	for name := range d.code.Only(isChanged) {
		d.problems.Add(diag.Pos{File: d.Dir}, d.code.Tidy(name, d.imports))
	}
	for _, name := range d.files {
		if !strings.HasSuffix(name, "_test"+goSuffix) {
			continue
		}
		if file, dir := d.parse(name); file != nil {
			copied := path.Join(dir, strings.TrimSuffix(name, ".txt"))
			if d.original[copied] != nil {
				d.problems.Addf(diag.Pos{File: file.Path}, "this would replace %s; give it another name", copied)
			}
			d.code[copied] = file.Text
		}
	}
	if err := d.problems.Err(); err != nil {
		return nil, err
	}
	return d.code.Only(isChanged), nil
}
