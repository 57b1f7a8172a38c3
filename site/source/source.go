// Package source knows the book's Go code: what each file declares, and what
// each identifier in it refers to.
package source

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"path"
	"strconv"
	"strings"

	"example.com/looptolog/internal/diag"
	"example.com/looptolog/internal/gosrc"
	"example.com/looptolog/internal/textfile"
)

// A Tree is all the Go code of a book.
type Tree struct {
	Module   Module
	Packages map[string]*Package // by folder
	fset     *token.FileSet
	linked   bool
}

// NewTree returns a tree with no packages.
func NewTree(module Module) *Tree {
	return &Tree{Module: module, Packages: make(map[string]*Package), fset: token.NewFileSet()}
}

// A Package is the Go files of one folder, tests included.
type Package struct {
	Dir   string
	Files []*File // in order of name

	named map[string][]*Symbol
}

// Add adds the next file.
func (p *Package) Add(f *File) {
	if p.Files = append(p.Files, f); p.named == nil {
		p.named = make(map[string][]*Symbol)
	}
	for _, s := range f.Symbols {
		p.named[s.Name] = append(p.named[s.Name], s)
	}
}

// A File is one parsed Go file.
type File struct {
	*textfile.File
	Package  *Package
	Name     string            // of its package
	Imports  map[string]string // import paths, by the name that the file uses
	Symbols  []*Symbol
	Comments []Comment
	Links    []Link // in order of offset; set by [Tree.Link]

	syntax *ast.File // dropped once the links are made
	linux  bool      // built on linux/amd64
}

// IsTest reports whether the file is part of its package's tests.
func (f *File) IsTest() bool { return gosrc.IsTest(f.Path) }

// Parse parses a file for pkg. It is safe for concurrent use.
func (t *Tree) Parse(pkg *Package, text *textfile.File) (*File, error) {
	syntax, err := parser.ParseFile(t.fset, text.Path, text.Text, parser.ParseComments|parser.SkipObjectResolution)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		at := text.At(min(list[0].Pos.Offset, max(len(text.Text)-1, 0)))
		return nil, diag.Errorf(at, "%s", list[0].Msg)
	} else if err != nil {
		return nil, err
	}
	f := &File{File: text, Package: pkg, Name: syntax.Name.Name, syntax: syntax, Imports: make(map[string]string)}
	f.linux = f.builtOn(platforms[0])
	for _, spec := range syntax.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
		name := assumedName(imported)
		if spec.Name != nil {
			name = spec.Name.Name
		}
		if _, taken := f.Imports[name]; taken || name == "_" || name == "." {
			name = imported // known by no name, but imported all the same
		}
		f.Imports[name] = imported
	}
	f.findSymbols()
	f.findComments()
	return f, nil
}

// assumedName guesses a package's name from its import path, by convention.
func assumedName(importPath string) string {
	dir, name := path.Split(importPath)
	if version, ok := strings.CutPrefix(name, "v"); ok && dir != "" {
		if _, err := strconv.Atoi(version); err == nil {
			name = path.Base(dir)
		}
	}
	name, _, _ = strings.Cut(strings.TrimPrefix(name, "go-"), ".")
	return name
}

// offset returns the offset in the file of a position in its syntax.
func (f *File) offset(pos token.Pos) int { return int(pos - f.syntax.FileStart) }

// line returns the line of a position in the file's syntax.
func (f *File) line(pos token.Pos) int { return f.At(f.offset(pos)).Line }

// lines returns the lines of a node, and of its doc comment if it has one.
func (f *File) lines(doc *ast.CommentGroup, n ast.Node) textfile.Range {
	start := n.Pos()
	if doc != nil {
		start = doc.Pos()
	}
	return textfile.Range{First: f.line(start), Last: f.line(n.End() - 1)}
}
