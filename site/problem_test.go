package site_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/looptolog/site"
)

func TestBrokenProse(t *testing.T) {
	for text, cause := range map[string]string{
		"{{cdoe Loop}}":                   `unknown directive "cdoe"; did you mean "code"?`,
		"{{}}":                            "this directive is empty",
		"{{code Loop}} and":               `a directive has a line of its own, which ends with "}}"`,
		`{{file "a}}`:                     "a quotation mark in this directive is not closed",
		"{{code}}":                        "expected {{code SYMBOL...}}",
		"{{file a b}}":                    "expected {{file PATH}}",
		"{{code Run}}":                    `chapters/a declares no "Run"; did you mean "Loop.Run"?`,
		"{{code ../../lbi:Help}}":         `there is no file lbi; did you mean "lib"?`,
		"{{example Example_unchecked}}":   "Example_unchecked is not an example with an Output comment, so go test does not check what it prints",
		"{{output ExampleLop}}":           `chapters/a declares no "ExampleLop"; did you mean "ExampleLoop"?`,
		"{{scenario c.json}}":             "there is no file chapters/a/c.trace",
		"{{file tsetdata/s.txt}}":         `there is no file chapters/a/tsetdata/s.txt; did you mean "testdata"?`,
		"{{file testdata}}":               "chapters/a/testdata is a folder or a device, not an ordinary file",
		"{{figure g.fig}}":                `there is no file chapters/a/g.fig; did you mean "f.fig"?`,
		"{{table ../../docs/d.md#doc}}":   "../../docs/d.md#doc is not a section with a table in it",
		"{{table ../../docs/d.md#noted}}": "the table in ../../docs/d.md#noted has a footnote, which cannot come with it",
		"{{core c.json}}":                 "chapters/a/c.json is not a Go file of the book",
		"{{file ../../../secret}}":        "the path ../../../secret leads outside the book",
		"{{code ../../..:X}}":             "the path ../../.. leads outside the book",
		"![](%2e%2e/../../x.png)":         "the path ../../../x.png leads outside the book",
		"{{file /go.mod}}":                "the path /go.mod is absolute; write it relative to this file",
		`{{file testdata\s.txt}}`:         `the path testdata\s.txt has a backslash; write "/" on every system`,
		"[x](javascript:go)":              "the link javascript:go is neither a relative path nor an http, https or mailto address",
		"[x](//host/a)":                   "the link //host/a is neither a relative path nor an http, https or mailto address",
		"[x](../../docs/e.md)":            `there is no file docs/e.md; did you mean "d.md"?`,
		"[x](../../docs/d.md#cost)":       `docs/d.md has no heading #cost; did you mean "costs"?`,
		"[x](a.go#Lop)":                   `chapters/a/a.go declares no "Lop"; did you mean "Loop"?`,
		"[´Lopo´]":                        `chapters/a declares no "Lopo"; did you mean "Loop"?`,
		"[´--verbose´]":                   `chapters/a declares no "--verbose"; for plain brackets write \[´--verbose´]`,
		"a[i][j]":                         `the link [j] is not defined; for plain brackets write \[j]`,
		"[x][libvu]\n\n[libuv]: a.go":     `the link [libvu] is not defined; did you mean "[libuv]"?`,
		"[^noet] [^note]\n\n[^note]: N.":  `the footnote [^noet] is not defined; did you mean "[^note]"?`,
		"[^n]: N.":                        "the footnote [^n] is never used, or is defined twice",
		"[^n]: [^m]: M.\n\n[^n]":          "a footnote cannot be defined inside another",
		"![a[^n]](c.json)\n\n[^n]: N.":    "a picture's description cannot have a footnote",
		"<!-- open\n\nThe rest.":          `this comment must be closed by "-->" at the end of a line`,
		"<!--\nshut --> Lost words.":      `this comment must be closed by "-->" at the end of a line`,
	} {
		t.Run(text, func(t *testing.T) { fails(t, chapter("# Alpha\n\n"+text), prose+":3: "+cause) })
	}
}

func TestEveryProblemIsReportedInOneRun(t *testing.T) {
	fails(t, chapter("{{code Nothing Nowhere}}\n{{figure f.fig}}\n\nA line,\nand [a link](../../docs/d.md).\n[Latin](l.md)").with(book{
		"chapters/README.md": "- [A](a)\n- [Again](a/README.md)\n- [Gone](gone/README.md)\n",
		"chapters/a/f.fig":   "boxes\nrow x\nbox x link=absent.md\n",
		"chapters/a/bad.go":  "package a\n\nvar = 1\n",
		"chapters/a/l.md":    "Fine.\nCaf\xe9\n",
		"docs/d.md":          "One,\ntwo [x](#nil)\n",
		"go.mod":             "module example.com/b\nrequire x\n",
	}),
		"chapters/README.md:2: chapters/a/README.md is already in the contents",
		"chapters/README.md:3: there is no file chapters/gone/README.md",
		prose+`:1: chapters/a declares no "Nothing"`,
		prose+`:1: chapters/a declares no "Nowhere"`,
		"chapters/a/bad.go:3: expected 'IDENT', found '='",
		"chapters/a/f.fig:3: there is no file chapters/a/absent.md",
		"chapters/a/l.md:2: this is not UTF-8 text; save the file as UTF-8",
		"docs/d.md:2: docs/d.md has no heading #nil",
		"go.mod:2: usage: require module/path v1.2.3")
}

func TestThousandsOfProblemsAreAllReportedAndTheFirstHaveHints(t *testing.T) {
	var text strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&text, "## Heading %d\n[x](#haeding-%d)\n", i, i)
	}
	_, err := site.Build(chapter(text.String()).fs())
	message := fmt.Sprint(err)
	if n, hints := strings.Count(message, "has no heading"), strings.Count(message, "did you mean"); n != 2000 || hints != 50 {
		t.Errorf("got %d problems and %d hints, want 2000 and 50", n, hints)
	}
}

func TestTwoFilesForOnePage(t *testing.T) {
	fails(t, chapter("[x](Index.md)").with(book{"chapters/a/Index.md": ""}),
		"chapters/a/Index.md: this and "+prose+" would both be written as chapters/a/Index.html; rename one")
}

func TestLimits(t *testing.T) {
	const (
		deep  = "lists and quotations nest more than 32 deep; flatten them"
		large = "this paragraph or table has more than 64 KiB or 20000 cells; divide it"
		marks = "this paragraph has more than 500 brackets and emphasis marks; divide it, or make it a code block"
	)
	r := strings.Repeat
	for name, c := range map[string]struct{ most, tooMuch, cause string }{
		"quotations": {r(">", 32) + " 1", r(">", 33) + " 1", deep},
		"lists":      {r("- ", 32) + "1", r("- ", 33) + "1", deep},
		"paragraph":  {r("a", 64<<10-1), r("[", 1<<20-1), large},
		"table":      {r("|a", 100) + "|\n" + r("|-", 100) + r("\nx", 199), r("|a", 100) + "|\n" + r("|-", 100) + r("\nx", 200), large},
		"marks":      {r("*a* ", 250), r("*a* ", 250) + "[a](\n[b](", marks},
		"heading":    {"# " + r("[", 500), "# " + r("[", 1<<19), marks},
		"text file":  {"{{file most}}", "{{file more}}", "chapters/a/more is larger than 1 MiB, the limit for a text file; divide it"},
	} {
		t.Run(name, func(t *testing.T) {
			files := book{"chapters/a/most": r("a", 1<<20), "chapters/a/more": r("a", 1<<20+1)}
			build(t, chapter(c.most).with(files))
			fails(t, chapter(c.tooMuch).with(files), prose+":1: "+c.cause)
		})
	}
	fails(t, chapter("![](big)").with(book{"chapters/a/big": r("a", 32<<20+1)}),
		prose+":1: chapters/a/big is larger than 32 MiB, the limit for a linked file; shrink it, or link to it elsewhere")
}
