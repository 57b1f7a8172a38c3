// Package gosrc edits Go source one declaration at a time. It only parses, so
// it is cheap, and it runs nothing.
package gosrc

import (
	"bytes"
	"errors"
	"go/ast"
	"go/build"
	"go/parser"
	"go/scanner"
	"go/token"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"example.com/looptolog/internal/diag"
)

// Files is the contents of some files, by their paths in a module. A change
// replaces a file's bytes and never writes into them, so a clone is a copy.
type Files map[string][]byte

// Paths returns the paths in order.
func (f Files) Paths() []string { return slices.Sorted(maps.Keys(f)) }

// With returns f with other files laid over it.
func (f Files) With(over Files) Files {
	all := make(Files, len(f))
	maps.Copy(all, f)
	maps.Copy(all, over)
	return all
}

// Only returns the files whose paths keep accepts.
func (f Files) Only(keep func(name string) bool) Files {
	some := f.With(nil)
	maps.DeleteFunc(some, func(name string, _ []byte) bool { return !keep(name) })
	return some
}

// IsTest reports whether a file holds tests.
func IsTest(name string) bool { return strings.HasSuffix(name, "_test.go") }

// IsCode reports whether a file is Go, and neither a test nor a test's data.
func IsCode(name string) bool {
	return path.Ext(name) == ".go" && !IsTest(name) && !strings.Contains(name, "/testdata/")
}

// Builds reports whether a file is compiled on this system.
func (f Files) Builds(name string) bool {
	system := build.Default
	system.JoinPath = path.Join
	system.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(f[name])), nil }
	ok, _ := system.MatchFile(path.Split(name)) // a file that cannot be understood is not compiled
	return ok
}

// A File is a parsed file. It is shared, and must not be changed.
type File struct {
	Path   string
	Text   []byte
	Syntax *ast.File
	Decls  []Decl
	builds bool // on this system
}

// A Decl is a top-level declaration other than an import.
type Decl struct {
	File       *File
	Names      []string // Run, or Loop.Run for a method; a group has several
	Start, End int      // offsets, which take in the doc comment
	Node       ast.Decl
}

// parsed remembers each text of each file, since the answers to a chapter's
// exercises have most of their files in common.
var parsed = struct {
	sync.Mutex
	versions map[string][]version // by path, the latest last
}{versions: make(map[string][]version)}

// A version is one text of a file. It is parsed once, and not under the lock.
type version struct {
	text  []byte
	parse func() (*File, error)
}

// Parse parses a file. Its error has the place of the first fault.
func Parse(name string, text []byte) (*File, error) { return versionOf(name, text).parse() }

// versionOf finds a version, or adds it.
func versionOf(name string, text []byte) version {
	const kept = 16 // so that a day of saves does not pile up
	parsed.Lock()
	defer parsed.Unlock()
	known := parsed.versions[name]
	if i := slices.IndexFunc(known, func(v version) bool { return bytes.Equal(v.text, text) }); i >= 0 {
		return known[i]
	}
	v := version{text, sync.OnceValues(func() (*File, error) { return parse(name, text) })}
	parsed.versions[name] = append(known[max(0, len(known)+1-kept):], v)
	return v
}

// parse is Parse for a text that is new.
func parse(name string, text []byte) (*File, error) {
	syntax, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ParseComments)
	if faults, ok := errors.AsType[scanner.ErrorList](err); ok {
		return nil, diag.Errorf(diag.Pos{File: name, Line: faults[0].Pos.Line}, "%s", faults[0].Msg)
	} else if err != nil {
		return nil, err
	}
	f := &File{Path: name, Text: text, Syntax: syntax, builds: Files{name: text}.Builds(name)}
	for _, node := range syntax.Decls {
		d := Decl{File: f, Node: node, Start: f.Offset(node.Pos()), End: f.Offset(node.End())}
		var doc *ast.CommentGroup
		switch node := node.(type) {
		case *ast.FuncDecl:
			doc, d.Names = node.Doc, []string{strings.TrimPrefix(Receiver(node)+"."+node.Name.Name, ".")}
		case *ast.GenDecl:
			doc = node.Doc
			for _, spec := range node.Specs {
				d.Names = append(d.Names, specNames(spec)...)
			}
		}
		if doc != nil {
			d.Start = f.Offset(doc.Pos())
		}
		if len(d.Names) > 0 {
			f.Decls = append(f.Decls, d)
		}
	}
	return f, nil
}

// Offset returns where in the text a position is.
func (f *File) Offset(pos token.Pos) int { return int(pos - f.Syntax.FileStart) }

// Receiver returns the name of the type that a method is on, or "" for a function.
func Receiver(fn *ast.FuncDecl) string {
	if fn.Recv != nil && len(fn.Recv.List) > 0 {
		for n := range ast.Preorder(fn.Recv.List[0].Type) {
			if owner, ok := n.(*ast.Ident); ok {
				return owner.Name
			}
		}
	}
	return ""
}

// specNames returns what one entry of a type, const or var declares.
func specNames(spec ast.Spec) (names []string) {
	switch spec := spec.(type) {
	case *ast.TypeSpec:
		names = append(names, spec.Name.Name)
	case *ast.ValueSpec:
		for _, name := range spec.Names {
			names = append(names, name.Name)
		}
	}
	return names
}

// Text returns the declaration with its doc comment.
func (d Decl) Text() string { return string(d.File.Text[d.Start:d.End]) }

// Pos returns the declaration's first line below its doc comment.
func (d Decl) Pos() diag.Pos {
	above := d.File.Text[:d.File.Offset(d.Node.Pos())]
	return diag.Pos{File: d.File.Path, Line: 1 + bytes.Count(above, []byte("\n"))}
}

// Declares reports whether the declaration has one of some names. A package
// may have any number of init and _, so those match nothing.
func (d Decl) Declares(names ...string) bool {
	return slices.ContainsFunc(d.Names, func(name string) bool {
		return name != "_" && name != "init" && slices.Contains(names, name)
	})
}

// Package parses the code in a folder. Files for other systems come last.
func (f Files) Package(dir string) ([]*File, error) {
	var here, elsewhere []*File
	for _, name := range f.Paths() {
		if path.Dir(name) != dir || !IsCode(name) {
			continue
		}
		file, err := Parse(name, f[name])
		switch {
		case err != nil:
			return nil, err
		case file.builds:
			here = append(here, file)
		default:
			elsewhere = append(elsewhere, file)
		}
	}
	return append(here, elsewhere...), nil
}
