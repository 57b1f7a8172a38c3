package site_test

import (
	"fmt"
	"sync"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"example.com/looptolog"
	"example.com/looptolog/site"
	"example.com/looptolog/site/browsertest"
	"example.com/looptolog/site/render"
)

var buildWholeBook = sync.OnceValues(func() (render.Files, error) { return site.Build(looptolog.Book) })

// wholeBook returns the site of the real book, which tests share.
func wholeBook(t *testing.T) render.Files {
	t.Helper()
	files, err := buildWholeBook()
	if err != nil {
		t.Fatal(err)
	}
	return files
}

const (
	unfold   = `for (const d of document.querySelectorAll("details")) d.open = true`
	answered = `performance.getEntriesByType("navigation")[0].responseStatus`
)

// Each page is opened once, on a phone and then on a projector.
func TestEveryPageOfProseFitsItsScreen(t *testing.T) {
	files := wholeBook(t)
	top := browsertest.Serve(t, files)
	p := browsertest.Open(t, top, browsertest.Options{})
	pages := browsertest.Eval[[]string](p, `[...document.querySelectorAll(".side .chapter")].map(a => a.href)`)
	if len(pages) < 12 {
		t.Fatalf("the contents list only %q", pages)
	}
	for _, address := range append(pages, top, top+"chapters/reactor/run.go.html", top+"404.html") {
		p.Resize(360, 740)
		p.Go(address)
		p.Expect(answered, "200")
		p.Do(unfold)
		for _, fault := range browsertest.Eval[[]string](p, `[document.documentElement, ...document.querySelectorAll("figure > .scroll")]
			.filter(e => e.scrollWidth > e.clientWidth).map(e => e.textContent.slice(0, 60))`) {
			t.Errorf("%s: at 360 px this scrolls sideways: %s", address, fault)
		}
		if !browsertest.Eval[bool](p, `!!document.querySelector("figure")`) {
			continue
		}
		p.Resize(1280, 720)
		p.Do(`document.querySelector("figure").scrollIntoView()`)
		p.Press("f")
		p.Wait(projecting)
		p.Press(kb.Escape)
		p.Wait("!" + projecting)
		for _, fault := range browsertest.Eval[[]string](p, `(async () => {
			const faults = [];
			for (const figure of document.querySelectorAll("figure:has(> .scroll)")) {
				controls.project(figure);
				const box = figure.querySelector(".scroll"), svg = box.querySelector("svg");
				const smallest = svg.matches(".chart") ? parseFloat(getComputedStyle(svg).fontSize) : 12 * svg.getScreenCTM().a;
				// A long chart may scroll, since each step brings its group into view.
				if (smallest < 14 || box.scrollHeight > box.clientHeight && !svg.matches(".chart") || box.scrollWidth > box.clientWidth) {
					faults.push(figure.querySelector("figcaption b").textContent + ", with type of " + smallest + " px");
				}
				await figure.querySelector(".close").onclick();
			}
			return faults;
		})()`) {
			t.Errorf("%s: on a projector this is too small or cut off: %s", address, fault)
		}
	}
}

func TestNoKindOfPageHasASeriousAccessibilityFault(t *testing.T) {
	top := browsertest.Serve(t, wholeBook(t))
	for _, o := range []browsertest.Options{{Width: 1280}, {Width: 360, Dark: true}} {
		t.Run(fmt.Sprintf("%+v", o), func(t *testing.T) {
			t.Parallel()
			p := browsertest.Open(t, top, o)
			p.Audit()
			for _, name := range []string{"404.html", "chapters/reactor/run.go.html", "docs/jobd.html", "chapters/reactor/index.html"} {
				p.Go(top + name)
				p.Expect(answered, "200")
				p.Do(unfold)
				p.Wait(`!document.getElementById("lost")`)
				p.Audit()
			}
			p.Go(top)
			p.Press("?")
			p.Wait(`document.querySelector("dialog[open]")`)
			p.Audit()
			p.Press(kb.Escape)
			p.Click("header .find")
			p.Press("timer")
			p.Wait(`document.querySelector("dialog[open] li")`)
			p.Audit()
			p.Go(top)
			p.Click("figure .enlarge")
			p.Wait(projecting)
			p.Audit()
		})
	}
}
