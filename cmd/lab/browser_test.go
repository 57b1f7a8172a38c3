package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"example.com/looptolog"
	"example.com/looptolog/internal/home"
	"example.com/looptolog/internal/scenario/labs"
	"example.com/looptolog/internal/scenario/scenariotest"
	"example.com/looptolog/site"
	"example.com/looptolog/site/browsertest"
	sitelabs "example.com/looptolog/site/labs"
	"example.com/looptolog/site/render"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

// built is the site of the built-in book, as an installed command makes it.
var built = sync.OnceValues(func() (render.Files, error) {
	return site.BuildWithLabs(looptolog.Book, &sitelabs.Compiler{Book: &home.Book{FS: looptolog.Book}, Progress: io.Discard})
})

func TestOpeningALabLoadsLittle(t *testing.T) {
	files, err := built()
	if err != nil {
		t.Fatal(err)
	}
	for chapter := range labs.Players {
		var packed bytes.Buffer
		z := gzip.NewWriter(&packed)
		for _, name := range []string{sitelabs.Player, sitelabs.Styles, sitelabs.Code(chapter)} {
			if files[name] == nil {
				t.Errorf("the site has no %s", name)
			}
			z.Write(files[name])
		}
		if z.Close(); packed.Len() > 1_200_000 {
			t.Errorf("the %s lab is %d bytes gzipped, which is over 1.2 MB; does it import net?", chapter, packed.Len())
		}
	}
}

// survey goes through every step, and returns what is wrong with any.
const survey = `(() => {
	const $ = s => document.querySelector(".lab " + s), scrub = $("[data-is=scrub]"), faults = new Set(), layouts = new Set();
	for (let i = 0; i <= scrub.max; i++) {
		scrub.value = i;
		scrub.dispatchEvent(new Event("input"));
		if ($(".at > code")) faults.add($(".at > code").textContent + " is not linked");
		if (document.documentElement.scrollWidth > innerWidth) faults.add("the page scrolls sideways");
		layouts.add([...document.querySelectorAll(".lab .panel")].map(p => [p.offsetLeft, p.offsetTop, p.offsetHeight]).join());
	}
	if (layouts.size > 1) faults.add("the panels move");
	if (!$(".panel")) faults.add("nothing is drawn");
	return [...faults].join("; ");
})()`

func TestEveryPresetGivesTheSameTraceInABrowser(t *testing.T) {
	files, err := built()
	if err != nil {
		t.Fatal(err)
	}
	book, err := site.Read(looptolog.Book)
	if err != nil {
		t.Fatal(err)
	}
	top := browsertest.Save(t, files)
	for chapter := range labs.Players {
		t.Run(chapter, func(t *testing.T) {
			p := browsertest.Open(t, top+"chapters/"+chapter+"/index.html#lab="+chapter, browsertest.Options{Width: 360})
			p.Wait(`document.querySelector(".lab select")`)
			bugs := 0
			for i, preset := range book.Pages["chapters/"+chapter+"/README.md"].Labs[0].Presets {
				p.Do(fmt.Sprintf(`{ const s = document.querySelector(".lab select"); s.selectedIndex = %d; s.dispatchEvent(new Event("change")); }`, i))
				p.Do(`document.querySelector("[data-is=run]").click()`)
				p.Wait(`document.querySelector("[data-is=run]").textContent === "Run"`)
				if said := browsertest.Eval[string](p, `document.querySelector("[data-is=message]").textContent`); said != "" {
					t.Fatalf("%s: %s", preset.Path, said)
				}
				_, want, _ := lab("", "-v", chapter, "../../"+preset.Path)
				scenariotest.Compare(t, browsertest.Eval[string](p, `fetch(document.querySelector("[data-is=save]").href).then(r => r.text())`), want)
				if faults := browsertest.Eval[string](p, survey); faults != "" {
					t.Errorf("%s: %s", preset.Path, faults)
				}
				if preset.Exercise != nil {
					bugs++
					marked := browsertest.Eval[[]string](p, `[...document.querySelectorAll(".bug .first td")].map(td => td.textContent)`)
					if len(marked) != 2 || marked[0] == marked[1] || !strings.Contains(preset.Bug+"the trace ends", marked[0]) {
						t.Errorf("%s: the first difference is given as %q", preset.Path, marked)
					}
				}
			}
			if bugs == 0 {
				t.Error("no preset shows a bug")
			}
		})
	}
}

// The player knows the fanout of the reactor's heap. If the two differ, a timer
// is drawn under a later one.
func TestTheTimerHeapIsDrawnAsAHeap(t *testing.T) {
	files, err := built()
	if err != nil {
		t.Fatal(err)
	}
	script := ""
	for i := range 21 {
		script += fmt.Sprintf("timer t%d\nstart t%d %d\n", i, i, 100-i)
	}
	p := browsertest.Open(t, browsertest.Serve(t, files)+"chapters/reactor/#lab=reactor&script="+url.QueryEscape(script), browsertest.Options{})
	p.Click("[data-is=run]")
	p.Wait(`document.querySelector(".lab .tree")`)
	p.Press(kb.End)
	edges := browsertest.Eval[[][2]int](p, `(() => {
		const cells = [...document.querySelectorAll(".tree .cell")];
		const near = ({x, y}) => cells.find(c => Math.hypot(parseFloat(c.style.left) - x, parseFloat(c.style.top) - y) < 1.7).lastChild.textContent;
		return [...document.querySelectorAll(".tree path")].slice(1).map(e => [0, e.getTotalLength()].map(at => Number(near(e.getPointAtLength(at)))));
	})()`)
	if len(edges) != 20 {
		t.Errorf("21 timers are joined by %d lines", len(edges))
	}
	for _, e := range edges {
		if e[0] > e[1] {
			t.Errorf("a timer due at %d is drawn under one due at %d", e[1], e[0])
		}
	}
}
