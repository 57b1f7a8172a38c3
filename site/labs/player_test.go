package labs_test

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"example.com/looptolog/site"
	"example.com/looptolog/site/browsertest"
)

const page = "chapters/echo/index.html"

// A reader has the echo chapter open, served under a sub-path.
type reader struct {
	*browsertest.Page
	t       *testing.T
	address string
}

func newReader(t *testing.T, fragment string) reader {
	t.Parallel()
	address := browsertest.Serve(t, build(t, newCompiler(newBook(t, nil)))) + page
	return reader{browsertest.Open(t, address+fragment, browsertest.Options{}), t, address}
}

func part(name string) string { return ".lab [data-is=" + name + "]" }

// sees checks a property of all that a selector matches, joined by "|".
func (r reader) sees(selector, property, want string) {
	r.t.Helper()
	script := fmt.Sprintf(`[...document.querySelectorAll(%q)].map(e => e.%s).join("|")`, selector, property)
	if got := browsertest.Eval[string](r.Page, script); got != want {
		r.t.Errorf("%s of %s is %.300q, want %q", property, selector, got, want)
	}
}

// run presses Run, and waits for the result. However slow the machine, a script's
// five seconds are up only when the test calls timeUp.
func (r reader) run() {
	r.t.Helper()
	r.Do(`window.realTimeout ??= setTimeout;
		window.setTimeout = (f, ms, arg) => ms === 5000 ? void (window.timeUp = () => f(arg)) : realTimeout(f, ms, arg)`)
	r.Click(part("run"))
	r.Wait(fmt.Sprintf(`document.querySelector(%q).textContent === "Run"`, part("run")))
}

// write replaces the script, as pasting would.
func (r reader) write(script string) {
	r.t.Helper()
	r.Wait(`document.querySelector(".lab textarea")`)
	r.Do(fmt.Sprintf(`{ const e = document.querySelector(".lab textarea"); e.value = %q; e.dispatchEvent(new Event("input")); }`, script))
}

func TestThePosterStandsUntilTheLabIsOpened(t *testing.T) {
	r := newReader(t, "")
	if i := slices.IndexFunc(r.Requests(), func(u string) bool { return strings.Contains(u, "assets/lab") }); i >= 0 {
		t.Errorf("the page loaded %s unasked", r.Requests()[i])
	}
	r.sees(".lab, figure", "checkVisibility()", "false|true")
	r.Click(".lab-door")
	r.Wait(`document.querySelector(".lab textarea")`)
	r.sees(".lab-door, .lab, figure", "checkVisibility()", "false|true|false")
	r.sees(".lab option", "text", "The first|The bug: Mend it")
	r.sees(part("prompt"), "innerText", "Predict, then run: what comes second?")
	r.sees(part("trace"), "innerText", "Nothing has run yet.")
	r.Click(part("close"))
	r.sees(".lab-door, .lab, figure", "checkVisibility()", "true|false|true")

	r.Page = browsertest.Open(t, r.address, browsertest.Options{NoScripts: true})
	r.sees(".lab-door, .lab, figure", "checkVisibility()", "false|true")

	without, err := site.Build(newBook(t, nil).FS)
	if err != nil {
		t.Fatal(err)
	}
	r.Page = browsertest.Open(t, browsertest.Serve(t, without)+page+"#lab=echo", browsertest.Options{})
	r.sees(".lab-door, .lab, figure", "checkVisibility()", "false|true")
}

func TestStepping(t *testing.T) {
	r := newReader(t, "#lab=echo")
	r.run()
	r.Press(kb.Home)
	r.sees(part("place"), "innerText", "1 of 3")
	r.sees(".lab .at a", `getAttribute("href")`, "echo.go.html#L3")
	r.sees(".lab .cells", "ariaLabel", "the queue: a, b|phases: empty|heap: empty|totals: empty")

	r.Press(kb.ArrowRight)
	r.sees(".lab .at a", `getAttribute("href")`, "lab/lab.go.html#L9")
	r.sees(".lab .cells", "ariaLabel",
		"the queue: 0: a 1 (in use) (pointer here), b, empty|phases: x (pointer here), y, z|heap: 1, 2, 3|totals: n: 7")
	r.sees(".lab .row .cell", `matches(".changed")`, "true|false|true")
	r.sees(".lab .tree .cell", `offsetTop > e.parentNode.children[1].offsetTop`, "false|true|true")
	r.sees(part("trace")+" div", "innerText", "5 one")

	r.Click(part("next"))
	r.sees(part("trace")+" div", "innerText", "5 one|9 two")
	r.sees(".lab .cell.changed", "innerText", "")
	r.Click(part("back"))
	r.Press(kb.ArrowLeft + kb.ArrowLeft)
	r.sees(part("place"), "innerText", "1 of 3")
	r.Click(part("details"))
	r.sees(part("trace")+" div", "innerText", "~ key 2 in use|~ at Say|~ show row the_queue a b")
	r.Click(part("scrub")) // in its middle
	r.sees(part("place"), "innerText", "2 of 3")
	r.Press(" ")
	r.Wait(`document.querySelector("[data-is=place]").innerText === "3 of 3"`)
	r.sees(part("play"), "ariaLabel", "Play")
}

func TestKeysWorkFullScreen(t *testing.T) {
	r := newReader(t, "#lab=echo")
	r.Click(".lab .bar .enlarge")
	r.Wait(`document.querySelector(".lab.projected")`)
	r.Press(kb.Enter, chromedp.ModifierCtrl)
	r.Wait(`document.querySelector(".lab .panel")`)
	r.Press(kb.End + kb.PageUp)
	r.sees(part("place"), "innerText", "2 of 3")
	r.sees(".lab, .lab .stage", "scrollHeight - e.clientHeight", "0|0")
}

func TestTheBugStandsBesideTheRightTrace(t *testing.T) {
	r := newReader(t, "#lab=echo&bug=mend&script=same%0Aright")
	r.run()
	r.sees(".lab .bug td", "innerText", "same|same|wrong|right")
	r.sees(".lab .bug .first td", "innerText", "wrong|right")
	r.Click(".lab .bug a")
	r.Wait(`document.querySelector(".exercise:target[open]")`)
	r.write("other")
	r.run()
	r.sees(".lab .bug", "checkVisibility()", "false")
}

func TestALinkSharesAScriptAsText(t *testing.T) {
	const script = "<img src=x onerror=alert(1)> 100% a+b&c=d 队列 # é\n~ show row <i>n</i> <u>c</u>"
	r := newReader(t, "#lab=echo")
	r.write(script)
	r.Click(part("share"))
	shared := browsertest.Eval[string](r.Page, "location.href")
	r.Page = browsertest.Open(t, shared, browsertest.Options{})
	r.Wait(`document.querySelector(".lab textarea")`)
	r.sees(".lab textarea", "value", script)
	r.sees(".lab option:checked", "text", "Your own script")
	r.run()
	r.sees(part("trace")+" div", "innerText", "<img src=x onerror=alert(1)> 100% a+b&c=d 队列")
	r.sees(".lab .cells", "ariaLabel", "<i>n</i>: <u>c</u>")
	r.sees(".lab :is(img, u)", "outerHTML", "")
}

func TestAFaultyScriptRunsNothingElse(t *testing.T) {
	r := newReader(t, "#lab=echo&script="+url.QueryEscape("fine\n\n<b>wrong</b>"))
	r.run()
	r.sees(part("message"), "innerText", "Line 3: what is <b>wrong</b>?")
	r.sees(part("copy")+" div", "className", "||fault")
	r.sees(part("trace"), "innerText", "There is no trace.")
	for script, want := range map[string]string{
		"":                           "",
		"panic":                      "The lab crashed. panic: on purpose",
		strings.Repeat("a\n", 10001): "This script is longer than 20,000 characters, the most that a lab takes.",
	} {
		r.write(script)
		r.run()
		r.sees(part("message"), "innerText", want)
		r.sees(part("stage"), "checkVisibility()", "false")
	}
}

func TestHugeTracesAreCut(t *testing.T) {
	r := newReader(t, "#lab=echo")
	r.write("~ show row q" + strings.Repeat(" x", 1000) + "\nflood")
	r.run()
	r.Press(kb.End)
	r.sees(part("message"), "innerText", "Only the first 50,000 of 60,001 events are here.")
	r.sees(part("trace"), `querySelectorAll("div").length`, "400")
	r.sees(".lab .more", "innerText", "and 872 more")
}

func TestARunawayIsStopped(t *testing.T) {
	r := newReader(t, "#lab=echo&script=spin")
	r.Click(part("run"))
	r.run() // which is now Stop
	r.sees(part("message"), "innerText", "Stopped.")

	// The test watches for the worker's end.
	r.Do(`window.timeUp = null;
		{ const end = Worker.prototype.terminate; Worker.prototype.terminate = function () { window.ended = true; end.call(this); }; }`)
	r.Click(part("run"))
	r.Wait("window.timeUp")
	r.Do("timeUp()")
	r.Wait("window.ended")
	r.sees(part("message"), `innerText.split(".")[0]`, "This script was still running after 5 seconds, so it was stopped")
	r.write("well")
	r.run()
	r.sees(part("trace"), "innerText", "well")
}

func TestALinkThatWasCutShortStillOpens(t *testing.T) {
	r := newReader(t, "")
	r.Go("about:blank")
	r.Go(r.address + "#lab=echo&script=one%0Atwo%0")
	r.Wait(`document.querySelector(".lab textarea")`)
	r.sees(".lab textarea", "value", "one\ntwo%0")
}

func TestALabIsAsItWasAfterAReloadOrAVisitToTheCode(t *testing.T) {
	r := newReader(t, "#lab=echo")
	const script = "~ at Say\none\ntwo\nthree"
	r.write(script)
	r.run()
	r.Press(kb.End + kb.ArrowLeft)
	r.Do(`scrollTo({top: 40, behavior: "instant"})`)
	resumed := func() {
		t.Helper()
		r.Wait(`!window.old && document.querySelector("[data-is=place]")?.innerText === "2 of 3" && scrollY === 40`)
		r.sees(".lab textarea", "value", script)
	}
	r.Leave(`window.old = true; location.reload()`)
	resumed()
	r.Leave(`onunload = () => {}; document.querySelector(".lab .at a").click()`) // which keeps the page out of the cache
	r.Wait(`location.pathname.endsWith(".go.html") && document.readyState === "complete"`)
	r.Leave(`history.back()`)
	resumed()

	r.Click(part("close"))
	r.Leave(`history.replaceState(null, "", location.pathname); window.old = true; location.reload()`)
	r.Wait(`!window.old && document.readyState === "complete"`)
	r.Expect(`sessionStorage.length + " " + document.querySelector("link[href$='lab.css']")`, "0 null")
}

func TestSteppingFromTheFunctionsLinkKeepsTheKeysInTheLab(t *testing.T) {
	r := newReader(t, "#lab=echo")
	r.run()
	r.Press(kb.Home)
	r.Do(`document.querySelector(".lab .at a").focus()`)
	r.Press(kb.ArrowRight + kb.ArrowRight)
	r.sees(part("place"), "innerText", "3 of 3")
}

func TestALabHasNoSeriousAccessibilityFault(t *testing.T) {
	r := newReader(t, "#lab=echo")
	for _, dark := range []bool{false, true} {
		r.SetDark(dark)
		for preset := range 2 { // the second is the bug
			r.Wait(`document.querySelector(".lab select")`)
			r.Do(fmt.Sprintf(`{ const e = document.querySelector(".lab select"); e.selectedIndex = %d; e.onchange(); }`, preset))
			r.run()
			r.Press(kb.Home + kb.ArrowRight)
			r.Audit()
		}
		r.write("<b>wrong</b>")
		r.run()
		r.Audit()
	}
}
