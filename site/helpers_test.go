package site_test

import (
	"maps"
	"strings"
	"testing"
	"testing/fstest"

	"example.com/looptolog/site"
	"example.com/looptolog/site/render"
	"example.com/looptolog/site/sitetest"
)

// A book is the text of each file. In it, ´ stands for a backquote, which a
// raw string cannot hold.
type book map[string]string

func ticks(s string) string { return strings.ReplaceAll(s, "´", "`") }

func (b book) fs() fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, text := range b {
		fsys[name] = &fstest.MapFile{Data: []byte(ticks(text))}
	}
	return fsys
}

// with returns a copy of the book that has some more files, or other ones.
func (b book) with(files book) book {
	b = maps.Clone(b)
	maps.Copy(b, files)
	return b
}

// The prose of the sample's one chapter, and its page.
const (
	prose = "chapters/a/README.md"
	page  = "chapters/a/index.html"
)

// sample has a file of every kind for prose to name.
var sample = book{
	"go.mod":             "module example.com/b\n",
	"chapters/README.md": "# Book\n\n## Part one\n\n- [Alpha](a/README.md)\n",
	prose:                "# Alpha\n",
	"chapters/a/a.go": `// Package a loops.
package a

import "example.com/b/lib"

// A Loop goes round; see [Loop.Run] and [lib.Help].
type Loop struct {
	// Turns counts.
	Turns int
}

// Run runs.
func (l *Loop) Run() { l.Turns += lib.Help() }

const (
	Red = iota
	Green
)
`,
	"chapters/a/a_test.go": `package a

func ExampleLoop() {
	println("turn")

	// Output:
	// turned <once>
}

func Example_unchecked() {}

func Example_short() {
	println("brief") // Output: brief
}
`,
	"chapters/a/lab/lab.go":         "package lab\n",
	"chapters/a/testdata/s.txt":     "# a script\nstart t\n",
	"chapters/a/testdata/s.trace":   "0 fired t\n",
	"chapters/a/testdata/s.v.trace": "0 ~ round 1\n0 ~ phase poll\n0 ~ state t busy\n5 fired t\n",
	"chapters/a/f.fig":              "boxes\nrow x y\nbox x \"Left\" link=a.go#Loop\narrow x y\n",
	"chapters/a/c.json":             "{\"n\": 1}\n",
	"lib/lib.go":                    "package lib\n\nfunc Help() int { return 1 }\n",
	"docs/d.md":                     "# Doc\n\n## Costs\n\n| A | B |\n|---|--:|\n| [up](#doc) | 7 |\n\n## Noted\n\n| A |\n|---|\n| x[^n] |\n\n[^n]: A note.\n",
	"docs/speed.md": "# Speed\n\n| Work | Ours | Peer | Theirs | Ratio | Goal |\n|---|---|---|---|---|---|\n" +
		"| Turn | 1 s | ´old´ | 4 s | 4× | 5×, **missed** |\n| Stop | 1 s | new | 2 s | 2× | |\n",
}

// everything is prose that uses each file of the sample.
const everything = `# Alpha

[´Loop´] and [costs](../../docs/d.md#costs).[^n]

{{core a.go}}
{{code Loop Loop.Run ../../lib:Help}}
{{example ExampleLoop}}
{{scenario testdata/s.txt}}
{{file c.json}}
{{table ../../docs/d.md#costs}}
{{chart ../../docs/speed.md#speed}}
{{figure f.fig}}
A *caption*.

{{figure timeline testdata/s.v.trace}}
{{figure phases testdata/s.v.trace}}
{{figure f.fig}}

> [!NOTE] Title
> Body.

´´´sh
echo "hi"
´´´

[^n]: Note.
`

// chapter returns the sample, with some prose for its chapter.
func chapter(text string) book { return sample.with(book{prose: text}) }

// build builds a book that must have no problem, and no dead link.
func build(t *testing.T, b book) render.Files {
	t.Helper()
	files, err := site.Build(b.fs())
	if err != nil {
		t.Fatalf("the build failed:\n%v", err)
	}
	for _, dead := range sitetest.DeadLinks(files) {
		t.Error(dead)
	}
	return files
}

// fails checks that a book's build fails with exactly these lines.
func fails(t *testing.T, b book, lines ...string) {
	t.Helper()
	_, err := site.Build(b.fs())
	if want := ticks(strings.Join(lines, "\n")); err == nil || err.Error() != want {
		t.Errorf("the build's error is\n%.2000v\nand should be\n%s", err, want)
	}
}

// has checks that a file holds each piece of text, or lacks it if the piece
// begins with "!".
func has(t *testing.T, files render.Files, name string, pieces ...string) {
	t.Helper()
	for _, piece := range pieces {
		text, unwanted := strings.CutPrefix(ticks(piece), "!")
		if strings.Contains(string(files[name]), text) == unwanted {
			t.Errorf("%s has %q: %t, want %t. It is:\n%s", name, text, unwanted, !unwanted, files[name])
		}
	}
}

// A rendering is some prose, and what its page must have.
type rendering struct {
	prose string
	want  []string
}

func renders(t *testing.T, cases map[string]rendering) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) { has(t, build(t, chapter(c.prose)), page, c.want...) })
	}
}
