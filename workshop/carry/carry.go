// Package carry moves what a student wrote from one copy of the book's code to
// another, one declaration at a time.
package carry

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"example.com/looptolog/internal/gosrc"
)

// A Change is one piece of work: all the code of some packages before it, and
// all of it after.
type Change struct {
	Name          string // such as an exercise's id
	Before, After gosrc.Files
}

// A Clash is a change that could not be carried.
type Clash struct {
	Change string
	Symbol string // FOLDER:NAME, or a file that does not parse
	With   string // the earlier changes to that symbol, or "the book"
}

func (c Clash) String() string {
	return fmt.Sprintf("%s clashes with %s over %s", c.Change, c.With, c.Symbol)
}

// Onto returns code with the changes made to it in order: every function, type,
// field, variable, file and import that they add, alter or remove. Two changes
// to one declaration are merged unless they touch the same lines. A change
// that clashes is left out whole, since half of one would not work.
func Onto(code gosrc.Files, changes ...Change) (gosrc.Files, []Clash) {
	var clashes []Clash
	authors := make(map[string][]string)
	for _, change := range changes {
		moved, touched, symbol := change.onto(code)
		if symbol != "" {
			clashes = append(clashes, Clash{change.Name, symbol, cmp.Or(strings.Join(authors[symbol], " and "), "the book")})
			continue
		}
		code = moved
		for _, symbol := range touched {
			authors[symbol] = append(authors[symbol], change.Name)
		}
	}
	return code, clashes
}

// declarations indexes code by symbol, or else returns a file that does not
// parse. What has no name of its own is known by its text.
func declarations(code gosrc.Files) (order []string, decls map[string]gosrc.Decl, broken string) {
	decls = make(map[string]gosrc.Decl)
	for _, name := range code.Only(gosrc.IsCode).Only(code.Builds).Paths() {
		file, err := gosrc.Parse(name, code[name])
		if err != nil {
			return nil, nil, name
		}
		for _, d := range file.Decls {
			symbol := path.Dir(name) + ":" + d.Names[0]
			if !d.Declares(d.Names[0]) {
				symbol += " " + strings.Join(strings.Fields(d.Text()), " ")
			}
			order, decls[symbol] = append(order, symbol), d
		}
	}
	return order, decls, ""
}

// onto returns code with one change made, and the symbols that it touched; or
// else the symbol over which it clashes.
func (c Change) onto(code gosrc.Files) (moved gosrc.Files, touched []string, clash string) {
	dirs := make(map[string]bool)
	for name := range c.Before.With(c.After) {
		dirs[path.Dir(name)] = true
	}
	was, before, brokenBefore := declarations(c.Before)
	is, after, brokenAfter := declarations(c.After)
	_, now, brokenNow := declarations(code.Only(func(name string) bool { return dirs[path.Dir(name)] }))
	if clash = cmp.Or(brokenAfter, brokenBefore, brokenNow); clash != "" {
		return nil, nil, clash
	}
	edits, seen := make(rewrites), make(map[string]bool)
	for _, symbol := range append(was, is...) {
		if seen[symbol] || same(lines(before[symbol]), lines(after[symbol])) {
			continue
		}
		seen[symbol], touched = true, append(touched, symbol)
		merged, ok := merge(lines(before[symbol]), lines(now[symbol]), lines(after[symbol]))
		if !ok {
			return nil, nil, symbol
		}
		edits.put(now[symbol], after[symbol], strings.Join(merged, "\n"))
	}
	moved = code.With(nil)
	if broken := edits.apply(moved); broken != "" {
		return nil, nil, broken
	}
	for name, text := range c.After { // what has no declarations to carry
		if c.Before[name] == nil && moved[name] == nil && !(gosrc.IsCode(name) && c.After.Builds(name)) {
			moved[name] = text
		}
	}
	return moved, touched, ""
}

// lines returns a declaration's lines, or none if it is missing.
func lines(d gosrc.Decl) []string {
	if d.File == nil {
		return nil
	}
	return strings.Split(d.Text(), "\n")
}

// same reports whether two texts differ only in spacing.
func same(a, b []string) bool { return slices.EqualFunc(a, b, gosrc.SameLine) }
