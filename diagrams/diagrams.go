// Package diagrams draws the book's figures: traces, tables and small text
// descriptions in, inline SVG out. docs/figures.md describes the input.
//
// The same input gives the same bytes. A figure has no ids, styles or colours
// of its own, so that several can share a page and follow its theme.
package diagrams

import (
	_ "embed"
	"fmt"
	"slices"
	"unicode/utf8"

	"example.com/looptolog/internal/diag"
)

// CSS styles every figure. It expects the page to define --paper, --panel,
// --ink, --soft, --rule, --accent, --tone1 to --tone4 and --sans.
//
//go:embed diagrams.css
var CSS string

// A figure past these limits could not be read, so it is refused.
const (
	maxLabel      = 80   // characters in a name or label
	maxStatements = 1000 // in a text figure
	maxBoxes      = 200
	maxColumns    = 24 // of boxes, actors or phases
	maxRows       = 40 // of boxes, lanes or bars
	maxCells      = 64 // in a row of a filmstrip
	maxEvents     = 400
	maxLooks      = 12 // bar labels, or verbs, that a legend can tell apart
)

// A Source is the file that a figure is drawn from.
type Source struct {
	File  string // for file:line: cause errors
	Text  string // already decoded, with LF line ends
	Label string // the figure's text alternative

	// Link turns a link written in the figure into an href, or "" for no link.
	// The caller checks the target and reports problems itself. It may be nil.
	Link func(at diag.Pos, target string) string
}

// FromText draws a description whose first line names its kind: boxes or
// sequence. The error is a [diag.List] of every fault in the file.
func FromText(src Source) (string, error) {
	f := &figure{Source: src}
	lines := f.readLines()
	if len(lines) == 0 {
		return "", f.refuse("a figure starts with its kind: boxes or sequence")
	}
	switch first, kind := lines[0], lines[0].words[0].text; {
	case kind != "boxes" && kind != "sequence":
		f.problems.Addf(first.at, "a figure starts with its kind: boxes or sequence%s", f.hint(kind, "boxes", "sequence"))
	case len(first.words) > 1:
		f.problems.Addf(first.at, "%s stands alone on its line", kind)
	case kind == "boxes":
		f.drawBoxes(f.parse(lines[1:], boxForms))
	default:
		f.drawSequence(f.parse(lines[1:], sequenceForms))
	}
	return f.finish()
}

// FromTrace draws a trace as a timeline of the lanes named in args, a table of
// the phases named there, or a filmstrip of the rows of cells. With no args it
// draws them all. Faults in the file are a [diag.List]; a fault in kind or
// args is a plain error.
func FromTrace(src Source, kind string, args []string) (string, error) {
	f := &figure{Source: src}
	var err error
	switch kind {
	case "timeline":
		err = f.drawTimeline(f.readTrace("state"), args)
	case "phases":
		err = f.drawPhases(f.readTrace("round", "phase", "note"), args)
	case "cells":
		err = f.drawCells(f.readTrace("cells", "key"), args)
	default:
		err = fmt.Errorf("a trace is drawn as timeline, phases or cells, not %q%s", kind, f.hint(kind, "timeline", "phases", "cells"))
	}
	if err != nil {
		return "", err
	}
	return f.finish()
}

// FromTable draws a table of benchmarks, whose first row is its header, as a bar
// chart. It draws the works that start with one of the beginnings, or with none
// given all that have a peer. Faults in the table are a [diag.List].
func FromTable(label string, table []Row, beginnings []string) (string, error) {
	var f figure
	all := f.readComparisons(table)
	if len(all) == 0 && len(f.problems) == 0 {
		f.problems.Addf(table[0].At, "no work in this table has a peer, so a chart has nothing to compare")
	}
	if err := f.problems.Err(); err != nil {
		return "", err
	}
	picked, err := pick(all, beginnings)
	if err != nil {
		return "", err
	}
	bars := 0
	for _, c := range picked {
		bars += len(c.entrants)
	}
	if bars > maxRows {
		return "", fmt.Errorf("more than %d bars, the limit for a figure; name the works to draw", maxRows)
	}
	return drawChart(label, picked), nil
}

// A figure is one drawing in progress, and the faults found on the way.
type figure struct {
	Source
	canvas
	problems diag.List
}

// finish returns the drawing, unless anything was wrong.
func (f *figure) finish() (string, error) {
	if err := f.problems.Err(); err != nil {
		return "", err
	}
	return f.svg(f.Label), nil
}

// refuse blames the file as a whole, unless a line already explains the
// trouble, and returns the faults so far.
func (f *figure) refuse(cause string) error {
	if len(f.problems) == 0 {
		f.problems.Addf(diag.Pos{File: f.File}, "%s", cause)
	}
	return f.problems.Err()
}

// within reports whether a count keeps to its limit, and blames a line if not.
func (f *figure) within(at diag.Pos, count, limit int, what string) bool {
	if count > limit {
		f.problems.Addf(at, "more than %d %s, the limit for a figure; use fewer", limit, what)
	}
	return count <= limit
}

// short reports whether a label keeps to its limit, and blames a line if not.
func (f *figure) short(at diag.Pos, label string) bool {
	return f.within(at, utf8.RuneCountInString(label), maxLabel, "characters in a label")
}

// hint suggests a near match. Matching is slow, so a file full of faults gets
// hints for the first few only.
func (f *figure) hint(wrong string, known ...string) string {
	if len(f.problems) >= 20 {
		return ""
	}
	return diag.Hint(wrong, slices.Values(known))
}
