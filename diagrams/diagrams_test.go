package diagrams

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/looptolog/internal/diag"
)

// samples are the files in testdata, and how to draw each.
var samples = map[string]string{
	"system.fig": "", "ring.fig": "", "states.fig": "", "grab.fig": "",
	"late.trace": "timeline", "rounds.trace": "phases", "offsets.trace": "cells",
}

// sample returns the text of a file in testdata.
func sample(t testing.TB, name string) string {
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// repeat formats a pattern with each number from 0 to n-1.
func repeat(n int, pattern string) string {
	var b strings.Builder
	for i := range n {
		b.WriteString(strings.ReplaceAll(pattern, "%", fmt.Sprint(i)))
	}
	return b.String()
}

func TestSamplesFitThePageAndNeverChange(t *testing.T) {
	for name, how := range samples {
		text := sample(t, name)
		if width := mustDraw(t, how, text)[0].int("width"); width > 700 || how == "timeline" && width != 700 {
			t.Errorf("%s is %d wide on a page of 700", name, width)
		}
		first, _ := draw(how, text)
		for range 10 {
			if again, _ := draw(how, text); again != first {
				t.Fatalf("%s was drawn in two ways", name)
			}
		}
	}
}

func TestTextStaysText(t *testing.T) {
	const nasty, quoted = `</script>"&'<b>`, `"</script>\"&'<b>"`
	for text, how := range map[string]string{
		"boxes\nrow a\nbox a " + quoted:                 "",
		"boxes\nrow a b\narrow a b " + quoted:           "",
		"sequence\nactor a\nnote a " + quoted:           "",
		"0 ~ state " + nasty + " x\n9 end":              "timeline",
		"0 ~ round 1\n0 ~ phase p\n0 timer " + nasty:    "phases",
		"0 ~ round \x01\xff\n0 ~ phase " + nasty + "\n": "phases",
	} {
		if len(mustDraw(t, how, text).saying(nasty)) != 1 {
			t.Errorf("%s did not come back from:\n%s", nasty, text)
		}
	}
}

func TestWords(t *testing.T) {
	for written, want := range map[string]string{
		`plainly # a comment`: "plainly",
		`C#`:                  "C#",
		`"# not a comment"`:   "# not a comment",
		`"dashed"`:            "dashed",
		`"n=1" tone=2`:        "n=1",
		`"C:\dir\\"`:          `C:\dir\`,
		"\t日本語\u3000dashed":   "日本語",
	} {
		if len(mustDraw(t, "", "# first\n\nboxes\nrow a\nbox a "+written).saying(want)) != 1 {
			t.Errorf("%s was not read as the label %s", written, want)
		}
	}
	if wide := nameFont.width("句柄表"); wide < 3*nameFont.size {
		t.Errorf("three CJK characters were measured as %d pixels", wide)
	}
}

func TestLinks(t *testing.T) {
	const text, label = "boxes\nrow a b\nbox a link=\"x y.md\"", `a "b" <c>`
	for href, role := range map[string]string{`x.html?"&`: "group", "": "img"} {
		var asked []string
		svg, err := FromText(Source{File: "f", Text: text, Label: label, Link: func(at diag.Pos, target string) string {
			asked = append(asked, at.String()+" "+target)
			return href
		}})
		if err != nil || !slices.Equal(asked, []string{"f:3 x y.md"}) {
			t.Fatalf("Link was asked %q, with error %v", asked, err)
		}
		p := inspect(t, svg, text)
		if p[0].attr["role"] != role || p[0].attr["aria-label"] != label || p[2].attr["href"] != href {
			t.Errorf("href %q: got root %v, then %v", href, p[0].attr, p[2].attr)
		}
	}
}

func TestArrows(t *testing.T) {
	for rows, downFirst := range map[string]bool{"row a .\nrow x b": false, "row a x\nrow . b": true} {
		points := mustDraw(t, "", "boxes\n"+rows+"\narrow a b").all("d-arrow")[0].points
		if (points[0].X == points[1].X) != downFirst {
			t.Errorf("the arrow took the blocked bend, %v, in:\n%s", points, rows)
		}
	}
	// The first arrow could go either way, and must leave the second its only one.
	mustDraw(t, "", "boxes\nrow a . c\nrow . b .\narrow a b\narrow a c")

	p := mustDraw(t, "", "boxes\nrow a b\narrow a b there\narrow b a back both dashed")
	ys := []int{p.saying("there")[0].room.Max.Y, p.all("d-arrow")[0].points[0].Y, p.all("d-dashed")[0].points[0].Y, p.saying("back")[0].room.Min.Y}
	if !slices.IsSorted(ys) || ys[1] == ys[2] || len(p.all("d-head")) != 3 {
		t.Errorf("want label, arrow, arrow, label from the top, and 3 heads; got heights %v and %d", ys, len(p.all("d-head")))
	}

	boxes := mustDraw(t, "", "boxes\nrow a b c\narrow a b\narrow b c \"a long label\"").all("d-box")
	if gap := boxes[1].room.Min.X - boxes[0].room.Max.X; gap != columnGap {
		t.Errorf("a gap with no label grew to %d", gap)
	}
}

func TestSequenceRunsDownwards(t *testing.T) {
	p := mustDraw(t, "", "sequence\nactor a\nactor b\nsend a b ask\nnote b think\nsend b a answer")
	ask, answer := p.all("d-arrow")[0].points, p.all("d-arrow")[1].points
	if note := p.saying("think")[0].room; ask[0].X > ask[1].X || answer[0].X < answer[1].X || ask[0].Y > note.Min.Y || note.Max.Y > answer[0].Y {
		t.Errorf("want an arrow right, a note, an arrow left; got %v, %v, %v", ask, note, answer)
	}
}

func TestTraceFigures(t *testing.T) {
	const lanes = "0 ~ state loop asleep\n0 ~ queue q 3\n10 ~ state loop gone\n10 ~ state loop busy\n10 timer t\n10 timer t\n" +
		"11 ~ state loop\n12 idle i\n20 ~ state loop asleep\n53 closed t\n53 returned done\n"
	const rounds = "0 ~ round start\n0 ~ phase timers\n0 timer t\n0 ~ round 1\n0 ~ phase pending\n0 write early\n0 ~ phase poll\n" +
		"0 ~ note sleep 5\n5 ~ phase pending\n5 write late\n5 refused send a\n5 ~ phase timers\n5 ~ round\n5 returned alive\n" +
		"7 ~ round 2\n7 ~ phase check\n7 limit\n"
	const film = "~ key 2 running\nbegan\n~ cells a 7 .\n~ cells b x/9\n5 grew\n5 ~ cells a 7/2 . ./2 8\nended\n"
	for _, c := range []struct {
		how, trace     string
		texts, classes map[string]int
	}{
		{"timeline", lanes,
			map[string]int{"asleep": 2, "busy": 1, "gone": 0, "q": 0, "done": 0, "10 ×2": 1, "i": 1, "returned done": 1, "closed": 1},
			map[string]int{"d-bar": 3 + 1, "d-tone1": 2, "d-tone2": 1 + 1, "d-mark": 3 + 3, "d-moment": 1}}, // and the legend's
		{"timeline t", lanes,
			map[string]int{"loop": 0, "i": 0, "idle i": 0, "53": 1, "returned done": 1},
			map[string]int{"d-bar": 0, "d-mark": 2 + 2, "d-moment": 1}},
		{"timeline", "0 blocked", map[string]int{"blocked": 1, "0": 1}, nil},
		{"timeline", "9223372036854775807 timer t", map[string]int{"5000000000000000000": 1}, nil},
		{"phases", rounds,
			map[string]int{"pending": 2, "check": 1, "t": 1, "sleep 5": 1, "refused send a": 1, "limit": 1, "returned alive at 5 ms": 1, "7 ms": 1},
			map[string]int{"d-chip": 5, "d-dot": 1, "d-tone4": 2, "d-thread": 2}},
		{"phases poll pending", rounds, map[string]int{"pending": 1, "late": 1, "early": 0, "t": 0}, nil},
		{"phases pending poll", rounds, map[string]int{"late": 0, "early": 1}, nil},
		{"cells", film,
			map[string]int{"a": 2, "b": 1, "7": 2, "x/9": 1, ".": 0, "5 ms: grew": 1, "ended": 1, "running": 1},
			map[string]int{"d-box": 7 + 1, "d-dashed": 3, "d-tone2": 2 + 1}},
		{"cells a", film, map[string]int{"a": 0, "x/9": 0, "began": 1}, map[string]int{"d-box": 6 + 1}},
		{"phases", "~ round 1\nbegan\n~ phase p", map[string]int{"began": 1, "-1 ms": 0}, nil},
	} {
		p := mustDraw(t, c.how, c.trace)
		for text, want := range c.texts {
			if got := len(p.saying(text)); got != want {
				t.Errorf("%s: %q is written %d times, want %d, for:\n%s", c.how, text, got, want, c.trace)
			}
		}
		for class, want := range c.classes {
			if got := len(p.all(class)); got != want {
				t.Errorf("%s: %d of class %s, want %d, for:\n%s", c.how, got, class, want, c.trace)
			}
		}
	}

	centre := func(p picture) int { return (p[0].room.Min.X + p[0].room.Max.X) / 2 }
	p := mustDraw(t, "timeline", lanes)
	if bar := p.all("d-bar")[2].room; bar.Min.X != centre(p.saying("20")) || bar.Max.X+1 != p.all("d-moment")[0].points[0].X {
		t.Errorf("the last bar, %v, should run from the tick at 20 to the trace's end", bar)
	}
	p = mustDraw(t, "phases", rounds)
	if centre(p.saying("t")) != centre(p.saying("timers")) || centre(p.saying("late")) != centre(p.saying("pending")[1:]) {
		t.Error("a chip is not under the heading of its phase")
	}
	p = mustDraw(t, "cells", film)
	if centre(p.saying("7")) != centre(p.saying("7")[1:]) || p.saying("5 ms: grew")[0].room.Min.Y != p.saying("8")[0].room.Min.Y {
		t.Error("cells should keep their columns, and stand level with their caption")
	}
	if width := mustDraw(t, "cells", "~ cells a"+repeat(maxCells, " %"))[0].int("width"); width > pageWidth {
		t.Errorf("a long row was not folded, and is %d wide", width)
	}
}

func TestFaultsInTheFile(t *testing.T) {
	const limit = ", the limit for a figure; use fewer"
	long := strings.Repeat("語", maxLabel+1)
	for _, c := range []struct{ how, text, want string }{
		{"", "# nothing", "f: a figure starts with its kind: boxes or sequence"},
		{"", "\nboxs", `f:2: a figure starts with its kind: boxes or sequence; did you mean "boxes"?`},
		{"", "boxes now", "f:1: boxes stands alone on its line"},
		{"", "boxes\nrow .", "f: there is nothing to draw: no row line places a box"},
		{"", "boxes\nrow \"a", "f:2: a quote is not closed"},
		{"", "boxes\nrow a\narow a a", `f:3: a line here starts with one of arrow, box, row; did you mean "arrow"?`},
		{"", "boxes\nrow", "f:2: too few words for row ID..."},
		{"", "boxes\nrow a b\narrow a b x dashd", `f:3: unexpected "dashd" in arrow FROM TO [LABEL] [tone=N] [dashed] [both]; did you mean "dashed"?`},
		{"", "sequence\nactor a tnoe=1", `f:2: unexpected "tnoe=1" in actor ID [LABEL] [tone=N]; did you mean "tone="?`},
		{"", "boxes\nrow a\nbox a tone=5 link=", "f:3: a tone is 1, 2, 3 or 4, not \"5\"\nf:3: link= needs a target"},
		{"", "boxes\nbox pol\nrow pool\nrow pool", "f:2: no row line has \"pol\"; did you mean \"pool\"?\nf:4: \"pool\" already has a cell"},
		{"", "boxes\nrow a\nbox a\nbox a", `f:4: "a" is already described on line 3`},
		{"", "boxes\nrow a\narrow a a", `f:3: an arrow cannot join "a" to itself`},
		{"", "boxes\nrow a b c\narrow a c", `f:3: this arrow would cross the box "b"; move a box`},
		{"", "boxes\nrow a b\nrow c d\narrow a d", `f:4: this arrow would cross the box "c"; move a box`},
		{"", "boxes\nrow a b\narrow a b\narrow a b", "f:4: this arrow would run along the one on line 3; move a box"},
		{"", "boxes\nrow a b\narrow a b\narrow b a\narrow a b", "f:5: this arrow would run along the one on line 4; move a box"},
		{"", "sequence", "f: there is nothing to draw: no actor line"},
		{"", "sequence\nactor a\nactor a\nsend a zzz", "f:3: \"a\" is already an actor\nf:4: no actor line has \"zzz\""},
		{"timeline", "\n0 ~ other", "f: there is nothing to draw: the trace has no events"},
		{"timeline", "found a\nfound b", "f:1: a timeline needs a time on every event"},
		{"timeline", "5 a\n4 b\n4 ~ state", "f:2: time runs backwards, from 5 to 4\nf:3: too few words for state LANE [LABEL...]"},
		{"phases", "0 timer t", "f: there is nothing to draw: the trace has no phase events, which a lab prints with -v"},
		{"phases", "0 ~ phase p\n0 ~ round 1\n0 ~ phase", "f:1: this phase is outside any round\nf:3: a phase has a name of one word"},
		{"cells", "found a", "f: there is nothing to draw: the trace has no cells events, which a lab prints with -v"},
		{"cells", "~ cells a\n~ cells\n~ key 5 x", "f:2: too few words for cells NAME [CELL...]\nf:3: a key is a tone from 1 to 4, and then its meaning"},

		{"cells", "~ cells a" + repeat(65, " %"), "f:1: more than 64 cells in a row" + limit},
		{"cells", repeat(50000, "~ cells a %\n"), "f:401: more than 400 drawn events" + limit},
		{"", "boxes\nrow " + long, "f:2: more than 80 characters in a label" + limit},
		{"", "boxes\n" + repeat(50000, "box a\n"), "f:1001: more than 1000 statements" + limit},
		{"", "boxes\nrow" + repeat(50000, " a%"), "f:2: more than 24 columns" + limit},
		{"", "boxes\n" + repeat(41, "row a%\n"), "f:42: more than 40 rows" + limit},
		{"", "boxes\n" + repeat(40, "row a% b% c% d% e% f%\n"), "f:35: more than 200 boxes" + limit},
		{"", "sequence\n" + repeat(30, "actor a%\n"), "f:26: more than 24 actors" + limit},
		{"", "sequence\nactor a\n" + repeat(500, "send a a\n"), "f:403: more than 400 messages and notes" + limit},
		{"timeline", "0 ~ state a " + long + "\n1 end", "f:1: more than 80 characters in a label" + limit},
		{"timeline", repeat(50000, "% timer t\n"), "f:401: more than 400 drawn events" + limit},
		{"timeline", repeat(20, "% verb% t\n"), "f:13: more than 12 verbs on lanes" + limit},
		{"timeline", repeat(13, "% ~ state a s%\n") + "12 ~ state a s12\n13 ~ state a\n13 ~ state a s1\n500 end",
			`f: "s0" does not fit its bar, and a legend tells only 12 states apart; draw fewer lanes`},
		{"phases", "0 ~ round 1\n0 ~ phase p\n0 timer " + long, "f:3: more than 80 characters in a label" + limit},
		{"phases", "0 ~ round 1\n" + repeat(50000, "0 ~ phase p\n"), "f:26: more than 24 columns" + limit},
		{"phases", repeat(25000, "0 ~ round %\n0 ~ phase p\n"), "f:801: more than 400 drawn events" + limit},
	} {
		svg, err := draw(c.how, c.text)
		if _, placed := errors.AsType[diag.List](err); !placed || svg != "" || err.Error() != c.want {
			t.Errorf("%.80q:\n got %v\nwant %s", c.text, err, c.want)
		}
	}
}

func TestFaultsInTheArguments(t *testing.T) {
	trace := "0 ~ round 1\n0 ~ phase poll\n0 timer tick\n0 ~ cells slots\n" + repeat(maxRows, "0 timer t%\n")
	for how, want := range map[string]string{
		"timelin":            `a trace is drawn as timeline, phases or cells, not "timelin"; did you mean "timeline"?`,
		"timeline tock":      `f has no lane "tock"; did you mean "tick"?`,
		"timeline tick tick": `the lane "tick" is named twice`,
		"timeline":           "more than 40 lanes, the limit for a figure; name the ones to draw",
		"cells slot":         `f has no row "slot"; did you mean "slots"?`,
		"phases pol":         `f has no phase "pol"; did you mean "poll"?`,
		"phases poll poll":   `the phase "poll" is named more often than a round visits it`,
	} {
		_, err := draw(how, trace)
		if _, placed := errors.AsType[diag.List](err); placed || err == nil || err.Error() != want {
			t.Errorf("%s:\n got %#v\nwant the plain error %s", how, err, want)
		}
	}
}

func BenchmarkSamples(b *testing.B) {
	for name, how := range samples {
		text := sample(b, name)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				draw(how, text)
			}
		})
	}
}
