package load

import (
	"errors"
	"io/fs"
	"path"
	"strings"

	"golang.org/x/mod/modfile"

	"example.com/looptolog/internal/diag"
	"example.com/looptolog/site/internal/parallel"
	"example.com/looptolog/site/markup"
	"example.com/looptolog/site/source"
)

// codeFolders returns the folders in and below each chapter's, and those that
// the prose names.
func (b *Book) codeFolders() (dirs []string) {
	for _, c := range b.Chapters {
		if c.Dir != "" {
			dirs = append(dirs, b.foldersOf(c.Dir)...)
		}
	}
	for _, doc := range b.Docs {
		dirs = append(dirs, b.foldersNamedBy(doc)...)
	}
	for _, e := range b.Exercises {
		for _, doc := range e.Docs {
			dirs = append(dirs, b.foldersNamedBy(doc)...)
		}
		for _, name := range e.Edit {
			dirs = append(dirs, name.Dir)
		}
	}
	return dirs
}

// loadCode reads the packages in some folders, and those of the book that any
// of them imports.
func (b *Book) loadCode(dirs []string) {
	b.Code = source.NewTree(b.readModule())
	type result struct {
		pkg      *source.Package
		problems diag.List
	}
	spread(dirs, func(batch []string) (imported []string) {
		for _, r := range parallel.Map(batch, func(dir string) (r result) {
			r.pkg = b.readPackage(dir, &r.problems)
			return r
		}) {
			b.Problems = append(b.Problems, r.problems...)
			for _, f := range r.pkg.Files {
				b.Code.Packages[r.pkg.Dir] = r.pkg
				for _, importPath := range f.Imports {
					if dir, ok := b.Code.Module.Dir(importPath); ok {
						imported = append(imported, dir)
					}
				}
			}
		}
		return imported
	})
}

// readModule reads go.mod, if the book has one.
func (b *Book) readModule() (module source.Module) {
	const name = "go.mod"
	if !b.exists(name) {
		return module
	}
	text, err := b.ReadText(name)
	if err != nil {
		b.Problems.Add(diag.Pos{File: name}, err)
		return module
	}
	parsed, err := modfile.ParseLax(name, text.Text, nil)
	if faults, ok := errors.AsType[modfile.ErrorList](err); ok {
		b.Problems.Add(diag.Pos{File: name, Line: faults[0].Pos.Line}, faults[0].Err)
	}
	if err != nil || parsed.Module == nil {
		return module
	}
	module.Path = parsed.Module.Mod.Path
	for _, required := range parsed.Require {
		module.Requires = append(module.Requires, required.Mod.Path)
	}
	return module
}

// ignored reports whether the go command passes over a file or folder.
func ignored(name string) bool {
	return name == "testdata" || name == "vendor" || strings.HasPrefix(name, "_") || strings.HasPrefix(name, ".")
}

// foldersOf returns a folder and those below it that may hold packages.
func (b *Book) foldersOf(dir string) []string {
	dirs := []string{dir}
	entries, err := fs.ReadDir(b.fsys, dir)
	b.Problems.Add(diag.Pos{File: dir}, err)
	for _, entry := range entries {
		if entry.IsDir() && !ignored(entry.Name()) && (entry.Name() != "exercises" || path.Dir(dir) != "chapters") {
			dirs = append(dirs, b.foldersOf(path.Join(dir, entry.Name()))...)
		}
	}
	return dirs
}

// foldersNamedBy returns the folders in which a document may be naming code.
func (b *Book) foldersNamedBy(doc *markup.Doc) (dirs []string) {
	places := make(map[string]bool)
	for _, s := range doc.Symbols {
		places[s.Place] = true
	}
	for _, d := range doc.Directives {
		if d.Verb == "code" || d.Verb == "example" || d.Verb == "output" {
			for _, arg := range d.Args {
				places[markup.ParseRef(arg).Place] = true
			}
		}
	}
	names := b.linkedPaths(doc)
	for place := range places {
		if name, err := Locate(doc.Host, place); err == nil {
			names = append(names, name)
		}
	}
	for _, name := range names {
		if path.Ext(name) == ".go" {
			name = path.Dir(name)
		}
		dirs = append(dirs, name)
	}
	return dirs
}

// readPackage parses the Go files in a folder. If there is no such folder the
// package is empty, and whatever named it reports that.
func (b *Book) readPackage(dir string, problems *diag.List) *source.Package {
	pkg := &source.Package{Dir: dir}
	if !b.IsDir(dir) {
		return pkg
	}
	entries, err := fs.ReadDir(b.fsys, dir)
	problems.Add(diag.Pos{File: dir}, err)
	for _, entry := range entries {
		if path.Ext(entry.Name()) != ".go" || ignored(entry.Name()) || entry.IsDir() {
			continue
		}
		name := path.Join(dir, entry.Name())
		text, err := b.ReadText(name)
		var f *source.File
		if err == nil {
			f, err = b.Code.Parse(pkg, text)
		}
		if problems.Add(diag.Pos{File: name, Line: 1}, err); err == nil {
			pkg.Add(f)
		}
	}
	return pkg
}
