package exercise

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/looptolog/internal/diag"
	"example.com/looptolog/internal/gosrc"
)

// patch applies the hunks of a .diff file.
func (d *draft) patch(file, text string) {
	lines := strings.Split(text, "\n")
	isHead := func(line string) bool { return strings.HasPrefix(line, "@") }
	if !slices.ContainsFunc(lines, isHead) {
		d.problems.Addf(diag.Pos{File: file, Line: 1}, `there is no hunk; start one with a line such as "@ Loop.Run"`)
	}
	for i, line := range lines {
		if !isHead(line) {
			continue
		}
		body := lines[i+1:]
		if next := slices.IndexFunc(body, isHead); next >= 0 {
			body = body[:next]
		}
		for len(body) > 0 && strings.TrimSpace(body[len(body)-1]) == "" {
			body = body[:len(body)-1]
		}
		at := diag.Pos{File: file, Line: i + 1}
		d.problems.Add(at, d.hunk(strings.TrimSpace(line[1:]), body, at))
	}
}

// hunk applies one hunk. A bare symbol is looked for beside the first function
// to edit, and then in the chapter's own package.
func (d *draft) hunk(symbol string, body []string, at diag.Pos) error {
	var before, after []string
	for i, line := range body {
		if line == "" {
			line = " " // editors trim the space
		}
		if !strings.ContainsAny(line[:1], "-+ \t") {
			at.Line += 1 + i
			return diag.Errorf(at, `a line of a hunk starts with "-", "+" or a space`)
		}
		if line[0] != '+' {
			before = append(before, line[1:])
		}
		if line[0] != '-' {
			after = append(after, line[1:])
		}
	}
	if slices.EqualFunc(before, after, gosrc.SameLine) {
		return errors.New("this hunk changes nothing")
	}
	decl, err := d.find(d.name(symbol, d.Edit[0].Dir, at))
	if err != nil {
		if decl, _ = d.find(d.name(symbol, d.chapterDir(), at)); decl.File == nil {
			return err
		}
	}
	lines := strings.Split(decl.Text(), "\n")
	var places []int
	for i := range len(lines) - len(before) + 1 {
		if slices.EqualFunc(lines[i:i+len(before)], before, gosrc.SameLine) {
			places = append(places, i)
		}
	}
	if len(places) != 1 {
		return fmt.Errorf("the old lines of this hunk occur %d times in %s (%s), and must occur once", len(places), symbol, decl.Pos())
	}
	name := decl.File.Path
	d.code.Replace(decl, strings.Join(slices.Replace(lines, places[0], places[0]+len(before), after...), "\n"))
	if _, err := gosrc.Parse(name, d.code[name]); err != nil {
		d.code[name] = decl.File.Text
		return fmt.Errorf("this hunk leaves code that does not parse: %v", err)
	}
	return nil
}
