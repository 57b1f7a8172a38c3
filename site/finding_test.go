package site_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"example.com/looptolog"
	"example.com/looptolog/site"
	"example.com/looptolog/site/browsertest"
)

// findable has words in several scripts, and lines that declare several names.
var findable = sample.with(book{
	prose: "# Alpha\n\n[´Loop.Run´], [´Loop.Turns´] and [the aid](../../lib/lib.go#Help).\n\n" +
		"## Running\n\n{{code Loop Loop.Run wait twin Green}}\n\n" +
		"## 中文\n\n这是事件\n循环的例子。\n\n## 日本語\n\nイベントループがまわる。\n\n" +
		"## Русский\n\nПростой ЦИКЛ идёт. Новыи\u0306 таймер.\n\n" +
		"## Latin\n\nİİİ a cafe\u0301 during <img src=x> hours.\n\n## Index\n\n{{symbols}}\n",
	"chapters/a/b.go": `package a

// wait waits <b>long</b>. It says no more.
func wait(wait int) int {
	var p twin
	return wait + p.left + p.twin + new(Loop).Turns
}

// A twin has a field of its own name.
type twin struct{ left, twin int }

var _ = wait(Red)
`,
	"chapters/a/c.go": "package a\n\nfunc again() int { return wait(1) }\n",
})

// search types a query into the open dialog, and returns each result's heading.
func search(p *browsertest.Page, query string) []string {
	p.Wait(`document.querySelector(".search [role=status]").textContent != "Loading…"`)
	p.Do(`document.querySelector(".search input").select()`)
	browsertest.Call(p, input.InsertText, input.InsertTextParams{Text: query})
	return texts(p, ".search li a > :first-child")
}

func texts(p *browsertest.Page, selector string) []string {
	return browsertest.Eval[[]string](p, fmt.Sprintf(`[...document.querySelectorAll(%q)].map(e => e.textContent)`, selector))
}

// reads checks the texts of a selector's matches, which want parts with "|".
func reads(t *testing.T, p *browsertest.Page, selector, want string) {
	t.Helper()
	if got := strings.Join(texts(p, selector), "|"); got != want {
		t.Errorf("%s reads %q, want %q", selector, got, want)
	}
}

func TestSearchPutsTheLikeliestFirst(t *testing.T) {
	files, err := site.Build(looptolog.Book)
	if err != nil {
		t.Fatal(err)
	}
	p := browsertest.Open(t, browsertest.Serve(t, files), browsertest.Options{})
	p.Press("/")
	for query, want := range map[string]string{
		"Loop.Run":                  "reactor.Loop.Run",
		"(*Loop).Run()":             "reactor.Loop.Run",
		"loop.run":                  "reactor.Loop.Run",
		"reactor.Loop":              "reactor.Loop",
		"Run":                       "reactor.Loop.Run",
		"ErrHopeless":               "consumer.ErrHopeless",
		"Loop.UpdateT":              "reactor.Loop.UpdateTime",
		"Record.Offset":             "consumer.Position.Offset",
		"backpressure":              "Backpressure",
		"dead letters":              "Dead letters",
		"at-least-once":             "At least once",
		"group commit":              "Group commit",
		"what is a tombstone?":      "Tombstone",
		"why won't my program exit": "Why won’t my program exit?",
		"sigpipe":                   "EPIPE and SIGPIPE",
		"epoll":                     "sockets.epoll",
		"log rotation":              "A log that can be rotated",
		"late timer":                "A late timer stays late",
		"failed sync":               "A sync that fails",
		"graceful shutdown":         "Drain",
		"stuck worker":              "~Where is it stuck?",
		"timer heap":                "~Timers",
		"kill -9":                   "Killed outright",
		"rebalancing":               "Rebalance",
	} {
		got := search(p, query)
		within := 1
		if title, loose := strings.CutPrefix(want, "~"); loose { // several sections are as good
			want, within = title, 3
		}
		if got = got[:min(len(got), within)]; !slices.Contains(got, want) {
			t.Errorf("the results for %q begin with %q, which lacks %q", query, got, want)
		}
	}

	book, _ := site.Read(looptolog.Book)
	for _, term := range book.Pages["docs/glossary.md"].Headings {
		if term.Node.Level == 3 {
			search(p, strings.ToLower(term.Text))
			if first := texts(p, `.search li:nth-child(-n+4) a[href*="glossary"] b`); !slices.Contains(first, term.Text) {
				t.Errorf("the glossary's %q is not among the first four results for it", term.Text)
			}
		}
	}
}

func TestSearchFindsAndMarksAnyScript(t *testing.T) {
	p := browsertest.Open(t, browsertest.Save(t, build(t, findable))+page, browsertest.Options{})
	p.Press("k", chromedp.ModifierCtrl)
	for query, want := range map[string]string{
		"事件循环": "事件循环", "ループ": "ループ", "ﾙｰﾌﾟ": "ループ", "か\u3099まわる": "がまわる",
		"цикл": "ЦИКЛ", "ПРОСТОИ\u0306": "Простой", "новый": "Новый", "идет": "идёт",
		"CAFÉ": "café", "cafe": "café", "<img": "<img", "ring": "", "простои": "", `\(.*`: "",
	} {
		search(p, query)
		if got := strings.Join(texts(p, ".search mark"), "|"); got != want {
			t.Errorf("%q marks %q, want %q", query, got, want)
		}
	}
}

func TestSearchByKeyboard(t *testing.T) {
	p := browsertest.Open(t, browsertest.Save(t, build(t, findable))+page, browsertest.Options{})
	const open = `document.querySelector(".search").open`
	p.Press("/Run" + kb.Escape)
	p.Wait("!" + open)
	p.Press("k", chromedp.ModifierMeta)
	search(p, "ル")

	// The Enter that ends a composition is not for us.
	browsertest.Call(p, input.ImeSetComposition, input.ImeSetCompositionParams{Text: "ープ", SelectionStart: 2, SelectionEnd: 2})
	browsertest.Call(p, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "rawKeyDown", Key: "Enter"})
	if !browsertest.Eval[bool](p, open) {
		t.Fatal("Enter followed a result in the middle of a composition")
	}
	browsertest.Call(p, input.InsertText, input.InsertTextParams{Text: "ープ"})
	reads(t, p, ".search mark", "ループ")

	search(p, "Tur")
	p.Press(kb.ArrowDown + "ns" + kb.Enter) // typing goes back to the field
	p.Wait(`location.href.endsWith("/a.go.html#L9")`)
}

// hover moves the pointer onto the last match of a selector that has some text.
func hover(p *browsertest.Page, selector, text string) {
	at := browsertest.Eval[[2]float64](p, fmt.Sprintf(`{
		window.link = [...document.querySelectorAll(%q)].findLast(a => a.textContent == %q);
		link.scrollIntoView({block: "nearest"});
		const r = link.getBoundingClientRect();
		[r.x + r.width / 2, r.y + r.height / 2]
	}`, selector, text))
	browsertest.Call(p, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: "mouseMoved", X: at[0], Y: at[1]})
}

const (
	hasCard = `link.hasAttribute("aria-describedby")`
	noCard  = `!document.querySelector(".card")`
)

func TestACardDescribesItsSymbol(t *testing.T) {
	p := browsertest.Open(t, browsertest.Save(t, build(t, findable))+page, browsertest.Options{Width: 360, Height: 400})
	if i := slices.IndexFunc(p.Requests(), func(url string) bool { return strings.Contains(url, "/search") || strings.Contains(url, "/finder") }); i >= 0 {
		t.Errorf("%s was loaded before it was wanted", p.Requests()[i])
	}
	for _, c := range []struct{ selector, text, want string }{
		{"p a", "Loop.Turns", "Turns int|Turns counts.|Alpha: Running|Loop.Run|wait"},
		{"p a", "the aid", "func Help() int|a.Loop.Run"},
		{"pre a", "Loop", "type Loop struct {…}|A Loop goes round; see Loop.Run and lib.Help.|Alpha: Running|wait"},
		{"pre a", "left", "left, twin int|Alpha: Running|wait"},
		{"dt a", "wait", "func wait(wait int) int|wait waits <b>long</b>. It says no more.|Alpha: Running|again"},
	} {
		hover(p, c.selector, c.text)
		p.Wait(hasCard)
		reads(t, p, ".card > pre, .card > p, .card a", c.want)
		if !browsertest.Eval[bool](p, `{
			const c = document.querySelector(".card").getBoundingClientRect(), l = link.getBoundingClientRect();
			c.left >= 0 && c.top >= 0 && c.right <= innerWidth && c.bottom <= innerHeight && (c.top >= l.bottom || c.bottom <= l.top)
		}`) {
			t.Errorf("the card for %s leaves the window, or covers its link", c.text)
		}
		p.Press(kb.Escape)
		p.Wait(noCard)
	}
}

func TestANamesakeHasNoCard(t *testing.T) {
	p := browsertest.Open(t, browsertest.Save(t, build(t, findable))+"chapters/a/b.go.html", browsertest.Options{})
	// A parameter named as its function, a field as its type, and a local.
	for _, text := range []string{"wait", "twin", "p"} {
		hover(p, "#L5 a", "twin")
		p.Wait(hasCard)
		p.Do(fmt.Sprintf(`window.link = [...document.querySelectorAll("#L6 a")].find(a => a.textContent == %q); link.focus({focusVisible: true})`, text))
		p.Wait(noCard) // a wrong card would replace the last one with no gap
		hover(p, "h1", "b.go")
	}
}

func TestACardByKeyboardAndByTouch(t *testing.T) {
	p := browsertest.Open(t, browsertest.Serve(t, build(t, findable))+page, browsertest.Options{})
	p.Do(`window.link = document.querySelectorAll("a.symbol")[1]; document.querySelector("a.symbol").focus()`)
	p.Press(kb.Tab)
	p.Wait(hasCard)
	p.Press(kb.ArrowDown)
	reads(t, p, ".card :focus", "Alpha: Running")
	p.Press(kb.Escape)
	p.Wait(noCard + ` && document.activeElement == link`)

	p.Press(kb.Tab)
	p.Press(kb.Tab, chromedp.ModifierShift)
	p.Wait(hasCard)
	p.Press(kb.ArrowDown + kb.Tab)
	reads(t, p, ":focus", "the aid")

	at := browsertest.Eval[[2]float64](p, `{ const r = link.getBoundingClientRect(); [r.x + 9, r.y + 9] }`)
	browsertest.Call(p, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: "touchStart", TouchPoints: []*input.TouchPoint{{X: at[0], Y: at[1]}}})
	browsertest.Call(p, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: "touchEnd", TouchPoints: []*input.TouchPoint{}})
	p.Wait(`location.href.endsWith("/a.go.html#L9") && ` + noCard)
}

func TestIndexOfSymbols(t *testing.T) {
	has(t, build(t, findable), page, `<a href="#package:chapters/a">a</a> <a href="#package:lib">lib</a>`,
		`<dd>A Loop goes round; see Loop.Run and lib.Help. <a`,
		`>Red</a></dt><dd> <a href="#running">Running</a></dd>`, // shown with its group
		`<dt><a class="symbol" href="b.go.html#L4">wait</a></dt><dd>wait waits &lt;b&gt;long&lt;/b&gt;. <a href="#running">`,
		`>Help</a></dt><dd></dd>`, "!>again</a></dt>", "!Turns</a></dt>", "!ExampleLoop</a></dt>")
}
