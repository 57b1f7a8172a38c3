package exercise

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/looptolog/internal/diag"
)

var (
	headerLine = regexp.MustCompile(`^- ([A-Za-z]+):(.*)$`)

	// The keys of the header. The first five are required.
	keys = []string{"kind", "label", "minutes", "trains", "edit", "tests", "after", "needs", "concurrent", "scenario"}
)

// readREADME reads the title, the header and the sections.
func (e *Exercise) readREADME() (problems diag.List) {
	file := path.Join(e.Dir, "README.md")
	at := func(index int) diag.Pos { return diag.Pos{File: file, Line: index + 1} }
	text, err := readText(e.book.FS, file)
	if err != nil {
		problems.Add(diag.Pos{File: file}, err)
		return problems
	}
	lines := strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")
	title, ok := strings.CutPrefix(lines[0], "# ")
	if e.Title = strings.TrimSpace(title); !ok || e.Title == "" {
		problems.Addf(at(0), `begin with a title, as in "# Fire timers in order"`)
	}

	n := 1
	for n < len(lines) && strings.TrimSpace(lines[n]) == "" {
		n++
	}
	given := make(map[string]int) // the line of each key
	for ; n < len(lines) && headerLine.MatchString(lines[n]); n++ {
		key := headerLine.FindStringSubmatch(lines[n])[1]
		if !slices.Contains(keys, key) {
			problems.Addf(at(n), "unknown key %q%s", key, diag.Hint(key, slices.Values(keys)))
		} else if given[key] > 0 {
			problems.Addf(at(n), "%s is given twice", key)
		}
		given[key] = n
	}
	for i, key := range keys { // in this order, since tests depends on edit
		if n := given[key]; n > 0 {
			_, value, _ := strings.Cut(lines[n], ":")
			problems.Add(at(n), e.set(key, strings.TrimSpace(value), at(n)))
		} else if i < 5 {
			problems.Addf(at(0), `the header has no line "- %s: ..."`, key)
		}
	}
	if len(e.Tests) == 0 && len(e.Edit) > 0 {
		e.Tests = []Name{{Dir: e.Edit[0].Dir, At: at(0)}}
	}
	return append(problems, e.readSections(lines[n:], at(min(n, len(lines)-1)))...)
}

// set takes one line of the header.
func (e *Exercise) set(key, value string, at diag.Pos) (err error) {
	words := strings.Fields(strings.ReplaceAll(value, ",", " "))
	if len(words) == 0 {
		return fmt.Errorf("%s has no value", key)
	}
	switch key {
	case "kind":
		e.Kind, err = oneOf(value, Build, Fix, Extend)
	case "label":
		e.Label, err = oneOf(value, Core, Stretch)
	case "minutes":
		if e.Minutes, _ = strconv.Atoi(value); e.Minutes < 1 || e.Minutes > 24*60 {
			err = fmt.Errorf("%q is not a whole number of minutes from 1 to 1440", value)
		}
	case "trains":
		for concept := range strings.SplitSeq(value, ",") {
			if concept = strings.TrimSpace(concept); concept != "" {
				e.Trains = append(e.Trains, concept)
			}
		}
	case "edit":
		for _, word := range words {
			e.Edit = append(e.Edit, e.name(word, e.chapterDir(), at))
		}
	case "tests":
		for _, word := range words {
			if len(e.Edit) > 0 {
				e.Tests = append(e.Tests, e.name(word, e.Edit[0].Dir, at))
			}
		}
	case "after":
		e.After, e.afterAt = words, at
	case "needs":
		for _, word := range words {
			need, err := oneOf(word, Race, Linux, Unix)
			if err != nil {
				return err
			}
			e.Needs = append(e.Needs, need)
		}
	case "concurrent":
		value, err = oneOf(value, "yes", "no")
		e.Concurrent = value == "yes"
	case "scenario":
		e.Scenario = value
		if _, err := fs.Stat(e.book.FS, e.Script()); err != nil {
			return fmt.Errorf("there is no scenario %s/testdata/%s.txt", e.chapterDir(), value)
		}
	}
	return err
}

// oneOf returns a word if it is among those allowed.
func oneOf[T ~string](word string, allowed ...T) (T, error) {
	if !slices.Contains(allowed, T(word)) {
		return "", fmt.Errorf("%q is not one of %q", word, allowed)
	}
	return T(word), nil
}

// chapterDir returns the folder of the chapter's own package.
func (e *Exercise) chapterDir() string { return path.Join("chapters", e.Chapter) }

// name reads FOLDER:NAME, where the folder is relative to the chapter's, or a
// bare NAME, which is in dir.
func (e *Exercise) name(word, dir string, at diag.Pos) Name {
	if folder, name, ok := strings.Cut(word, ":"); ok {
		return Name{path.Join(e.chapterDir(), folder), name, at}
	}
	return Name{dir, word, at}
}

// readSections divides what follows the header, which starts at a place.
func (e *Exercise) readSections(lines []string, at diag.Pos) (problems diag.List) {
	place := func(i int) diag.Pos { return diag.Pos{File: at.File, Line: at.Line + i} }
	var headings []int
	fence := -1 // the line that opened one
	for i, line := range lines {
		switch {
		case strings.HasPrefix(line, "```") && fence < 0:
			fence = i
		case strings.HasPrefix(line, "```"):
			fence = -1
		case strings.HasPrefix(line, "## ") && fence < 0:
			headings = append(headings, i)
		}
	}
	if fence >= 0 {
		problems.Addf(place(fence), "this fence is never closed")
		return problems
	}
	prose := func(from, to int) Prose {
		for from < to && strings.TrimSpace(lines[from]) == "" {
			from++
		}
		return Prose{strings.TrimRight(strings.Join(lines[from:to], "\n"), "\n"), place(from)}
	}

	ends := append(headings, len(lines))
	e.Task = prose(0, ends[0])
	single := map[string]*Prose{"## Solution": &e.Explanation, "## Stuck": &e.Stuck}
	for n, i := range headings {
		switch heading, p := strings.TrimSpace(lines[i]), prose(i+1, ends[n+1]); {
		case heading == "## Hint":
			if e.Hints = append(e.Hints, p); p.Text == "" {
				problems.Addf(place(i), "this hint is empty")
			}
		case single[heading] == nil:
			problems.Addf(place(i), "the sections are Hint, Solution and Stuck; use ### for a heading of your own")
		case single[heading].Text != "":
			problems.Addf(place(i), "%s is given twice", heading)
		default:
			*single[heading] = p
		}
	}
	if e.Task.Text == "" || len(e.Hints) < 3 || e.Explanation.Text == "" {
		problems.Addf(at, `the header must be followed by a task, "## Hint" three times or more, and "## Solution"`)
	}
	return problems
}
