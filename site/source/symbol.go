package source

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/doc"
	"go/token"
	"path"
	"slices"
	"sort"
	"strings"

	"example.com/looptolog/internal/gosrc"
	"example.com/looptolog/internal/textfile"
	"example.com/looptolog/site/internal/missing"
)

// A Symbol is a declaration that prose can name: Run, Loop, or Loop.Run for a
// method or a field.
type Symbol struct {
	Name    string
	File    *File
	Line    int            // where its name is
	Lines   textfile.Range // all of it, with its doc comment
	Member  bool           // a field, or a method of an interface
	Example *Example       // set for an example whose output go test checks

	Signature string // its declaration, without a body
	Doc       string // its comment, without the marks

	offset int // of its name
}

// An Example is the checked output of an example function.
type Example struct {
	Output string
	Line   int // from here up to the closing brace there is no code
}

// findSymbols lists what the file declares.
func (f *File) findSymbols() {
	for _, decl := range f.syntax.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			s := f.declare(gosrc.Receiver(decl), decl.Name, f.lines(decl.Doc, decl))
			s.Signature, s.Doc = f.text(decl.Pos(), decl.Type.End()), docText(decl.Doc)
			if f.IsTest() && strings.HasPrefix(s.Name, "Example") {
				s.Example = f.example(decl)
			}
		case *ast.GenDecl:
			f.declareGroup(decl)
		}
	}
}

// declare adds a symbol, which belongs to the type owner unless that is "".
func (f *File) declare(owner string, name *ast.Ident, lines textfile.Range) *Symbol {
	s := &Symbol{Name: name.Name, File: f, Line: f.line(name.Pos()), Lines: lines, offset: f.offset(name.Pos())}
	if owner != "" {
		s.Name = owner + "." + s.Name
	}
	if name.Name != "_" {
		f.Symbols = append(f.Symbols, s)
	}
	return s
}

// declareGroup adds types, constants and variables. A name in a group stands
// for the whole group, since an iota means nothing alone.
func (f *File) declareGroup(decl *ast.GenDecl) {
	lines := f.lines(decl.Doc, decl)
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.ValueSpec:
			for _, name := range spec.Names {
				s := f.declare("", name, lines)
				s.Signature, s.Doc = decl.Tok.String()+" "+f.opening(spec), docText(spec.Doc, spec.Comment, decl.Doc)
			}
		case *ast.TypeSpec:
			s := f.declare("", spec.Name, lines)
			s.Signature, s.Doc = "type "+f.opening(spec), docText(spec.Doc, decl.Doc, spec.Comment)
			for _, field := range members(spec.Type) {
				for _, name := range field.Names {
					s := f.declare(spec.Name.Name, name, f.lines(field.Doc, field))
					s.Member, s.Signature, s.Doc = true, f.opening(field), docText(field.Doc, field.Comment)
				}
			}
		}
	}
}

// members returns the fields of a struct or the methods of an interface.
func members(typ ast.Expr) []*ast.Field {
	switch typ := typ.(type) {
	case *ast.StructType:
		return typ.Fields.List
	case *ast.InterfaceType:
		return typ.Methods.List
	}
	return nil
}

// example returns the checked output of a function, or nil if it has none.
func (f *File) example(decl *ast.FuncDecl) *Example {
	last, _ := slices.BinarySearchFunc(f.syntax.Comments, decl.End(), func(c *ast.CommentGroup, end token.Pos) int {
		return int(c.Pos() - end)
	})
	if last == 0 || decl.Body == nil {
		return nil
	}
	// A file of this function alone spares go/doc the work of making each
	// example into a program.
	comment := f.syntax.Comments[last-1]
	alone := &ast.File{Name: ast.NewIdent("p"), Decls: []ast.Decl{decl}, Comments: []*ast.CommentGroup{comment}}
	for _, e := range doc.Examples(alone) {
		if e.Output != "" || e.EmptyOutput {
			line := f.line(comment.Pos())
			if before := f.Text[f.Offset(line):f.offset(comment.Pos())]; len(bytes.TrimSpace(before)) > 0 {
				line = f.line(decl.Body.Rbrace) // it shares a line with code, so it stays
			}
			return &Example{e.Output, line}
		}
	}
	return nil
}

// Lookup finds a symbol in a place, which is a folder or a file. Where a
// folder declares a name twice, the piece goes before its tests, and Linux
// before other systems.
func (t *Tree) Lookup(place, name string) (*Symbol, error) {
	files := t.FilesAt(place)
	if len(files) == 0 {
		return nil, fmt.Errorf("cannot look for %q: there is no Go code in %s", name, place)
	}
	var best, rival *Symbol
	for _, s := range files[0].Package.named[name] {
		switch f := s.File; {
		case f.Path != place && f.Package.Dir != place:
		case best == nil || f.rank() < best.File.rank():
			best, rival = s, nil
		case f.rank() == best.File.rank():
			rival = s
		}
	}
	switch {
	case best == nil:
		names := func(yield func(string) bool) {
			for _, f := range files {
				for _, s := range f.Symbols {
					if !yield(s.Name) {
						return
					}
				}
			}
		}
		return nil, missing.Errorf(name, names, "%s declares no %q", place, name)
	case rival != nil:
		return nil, fmt.Errorf("%q is declared at both %s:%d and %s:%d; put the file first, as in %s:%s",
			name, best.File.Path, best.Line, rival.File.Path, rival.Line, path.Base(best.File.Path), name)
	}
	return best, nil
}

// FilesAt returns the Go files of a folder, or the one file that place names.
func (t *Tree) FilesAt(place string) []*File {
	if pkg := t.Packages[place]; pkg != nil {
		return pkg.Files
	}
	if pkg := t.Packages[path.Dir(place)]; pkg != nil {
		if i, ok := slices.BinarySearchFunc(pkg.Files, place, func(f *File, name string) int { return strings.Compare(f.Path, name) }); ok {
			return pkg.Files[i : i+1]
		}
	}
	return nil
}

// SymbolsIn returns the symbols whose names stand in some lines.
func (f *File) SymbolsIn(lines textfile.Range) []*Symbol {
	from := func(line int) int {
		return sort.Search(len(f.Symbols), func(i int) bool { return f.Symbols[i].Line >= line })
	}
	return f.Symbols[from(lines.First):from(max(lines.First, lines.Last+1))]
}

// rank orders the files of a package by which a reader more likely means.
func (f *File) rank() (rank int) {
	if f.IsTest() {
		rank += 2
	}
	if !f.linux {
		rank++
	}
	return rank
}
