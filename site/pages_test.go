package site_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"example.com/looptolog/site"
)

// plain is a teacher's book, with no code and no go.mod.
var plain = book{
	"chapters/README.md":   "# Notes\n\n## Term one\n\n- [First](a/README.md)\n- [Second](b.md)\n\n## Extras\n\n- [Terms](../docs/t.md)\n- See [this](c.md)\n",
	prose:                  "# First\n\n## 事件\n\n事件\n循环 *turns*.\n\n### Deeper\n\n#### Deepest\n",
	"chapters/b.md":        "No heading.\n",
	"chapters/c.md":        "# Unlisted\n",
	"chapters/unlinked.md": "[broken](nowhere)\n",
	"docs/t.md":            "# Terms\n",
}

func TestProseOnlyBook(t *testing.T) {
	want := []string{"404.html", "assets/book.css", "assets/book.js", "assets/finder.css", "assets/finder.js", "assets/icon.svg",
		"assets/projector.css", "assets/projector.js", "assets/search-symbols.js", "assets/search.js", "assets/source.css",
		page, "chapters/b.html", "chapters/c.html", "docs/t.html", "index.html", "print.html"}
	if got := slices.Sorted(maps.Keys(build(t, plain))); !slices.Equal(got, want) {
		t.Errorf("the site has %q, want %q", got, want)
	}
	fails(t, plain.with(book{prose: "[´x´]"}),
		prose+`:1: cannot look for "x": there is no Go code in chapters/a; for plain brackets write \[´x´]`)
}

func TestNavigation(t *testing.T) {
	files := build(t, plain)
	has(t, files, "index.html", "<title>Notes</title>", `data-number="2"><a href="chapters/b.html">`, `rel="next" href="chapters/a/index.html"`)
	has(t, files, page, "<title>First · Notes</title>", "Chapter 1", `<p class="part">Term one</p>`,
		`<li class="h3"><a href="#deeper">`, `!href="#deepest"`, `aria-current="page"><b>1</b>First`,
		`rel="prev" href="../../index.html"`, `rel="next" href="../b.html"`)
	has(t, files, "chapters/b.html", "<title>Second · Notes</title>")
	has(t, files, "docs/t.html", `rel="prev" href="../chapters/b.html"`, `!rel="next"`, "!kicker")
	has(t, files, "chapters/c.html", "<title>Unlisted", "!pager")
}

func TestSearchIndex(t *testing.T) {
	has(t, build(t, plain), "assets/search.js", `{"h":"chapters/a/index.html#%E4%BA%8B%E4%BB%B6","t":"事件","w":"First","x":"事件循环 turns."}`)
	has(t, build(t, sample), "assets/search-symbols.js", `{"n":"Loop.Run","l":13,"s":"func (l *Loop) Run()","d":"Run runs."}`, "!ExampleLoop")
}

func TestAnnotatedSource(t *testing.T) {
	files := build(t, chapter("# Alpha\n## Running\n{{code Loop.Run}}").with(book{
		"chapters/a/b.go":          "//go:build linux\n\npackage a\n\n// B is no [Absent] and no [strings.Builder].\n//\n//go:noinline\nfunc B() {}\n",
		"chapters/a/testdata/x.go": "not Go",
		"chapters/a/_x.go":         "not Go",
	}))
	has(t, files, "chapters/a/a.go.html", `<div class="note"><p>Run runs.`, `<a href="#L13">Loop.Run</a> and <a href="../../lib/lib.go.html#L3">lib.Help</a>`,
		`<p class="explained"><a href="index.html#running">Running</a>`, `<i>// Turns counts.</i>`)
	has(t, files, "chapters/a/b.go.html", "no [Absent]", `href="https://pkg.go.dev/strings#Builder"`, "//go:build linux", "//go:noinline")
	has(t, files, page, `href="b.go.html"`, `href="lab/lab.go.html"`)
}

func TestAPageOfAHugeBookListsOnlyItsNeighbours(t *testing.T) {
	huge := book{"chapters/README.md": "# Huge\n\n"}
	for i := 100; i < 400; i++ {
		huge["chapters/README.md"] += fmt.Sprintf("- [C%d](c%d/README.md)\n", i, i)
		huge[fmt.Sprintf("chapters/c%d/README.md", i)] = "# C\n"
		huge[fmt.Sprintf("chapters/c100/f%d.go", i)] = "package c\n"
	}
	files, err := site.Build(huge.fs())
	if err != nil {
		t.Fatal(err)
	}
	has(t, files, "chapters/c250/index.html", "!C174<", "C175<", "C324<", "!C325<", "All 300 chapters")
	has(t, files, "chapters/c399/index.html", "!C249<", "C250<")
	has(t, files, "chapters/c100/f100.go.html", ">f249.go<", "!>f250.go<")
	has(t, files, "chapters/c100/index.html", ">f399.go<")
}
