package diagrams

import (
	"cmp"
	"fmt"
	"strings"
)

// Distances down a chart, in tenths of an em.
const (
	chartLine = 14 // from one line of text to the next
	chartBar  = 10 // what a bar adds to its line
	chartGap  = 10 // between comparisons
)

// Widths across a chart, in pixels.
const (
	phoneWidth = 340 // for a line of text on a phone
	sideWidth  = 470 // for the labels and goals on either side of the bars
)

// A chart is a drawing of comparisons, one below another. Other figures are
// scaled to their column, which on a phone makes their type small. A chart gives
// its lines in ems and its bars as shares, and the stylesheet fits them to any
// box: each bar beside its label, or under it where there is no room.
type chart struct {
	canvas
	y             int // the baseline of the last line
	labels, goals int // the width of the widest
}

// drawChart returns a chart as an SVG element.
func drawChart(label string, comparisons []comparison) string {
	const advice = "Shorter is better. Each group has its own scale."
	var c chart
	c.scene = "Bars that compare ours with its peers. " + advice
	for _, one := range comparisons {
		c.during(c.tell(one.words()), func() { c.group(one) })
	}
	c.y += chartLine
	c.write(`class="d-soft"`, advice)
	class := "diagram chart"
	if c.labels+c.goals <= sideWidth {
		class += " d-beside"
	}
	return fmt.Sprintf(`<svg class="%s" style="--lines:%g;--labels:%dem;--goals:%dem" role="img" aria-label="%s">%s%s</svg>`,
		class, ems(c.y+chartLine/2), c.labels/labelFont.size+1, c.goals/labelFont.size+1, escape(label), c.body.String(), c.desc())
}

// group draws a comparison, on a scale that its longest bar fills.
func (c *chart) group(one comparison) {
	for _, line := range wrap(one.work, phoneWidth) {
		c.y += chartLine
		c.write(`class="d-work"`, escape(line))
	}
	c.y += chartBar / 2
	longest := 0.0
	for _, e := range one.entrants {
		longest = max(longest, e.value)
	}
	c.body.WriteString(`<g class="d-ours">`)
	c.entrant(one.entrants[0], longest)
	c.body.WriteString("</g>")
	for _, peer := range one.entrants[1:] {
		c.entrant(peer, longest)
	}
	c.y += chartGap
}

// entrant draws a bar, with its name, figure and goal.
func (c *chart) entrant(e entrant, longest float64) {
	c.y += chartLine
	label := escape(e.name) + `<tspan dx=".5em" class="d-amount">` + escape(e.amount) + "</tspan>"
	if e.ratio != "" {
		label += `<tspan dx=".5em" class="d-soft">` + escape(e.ratio) + "</tspan>"
	}
	c.write("", label)
	fmt.Fprintf(&c.body, `<rect y="%gem" style="--share:%.3f"/>`, ems(c.y), e.value/cmp.Or(longest, 1))
	width := labelFont.width(phrase("  ", e.name, e.amount, e.ratio))
	c.labels = max(c.labels, width)
	if e.goal != "" {
		c.goal(e, phoneWidth-width)
	}
	c.y += chartBar
}

// goal writes a goal at the end of the line, or if a phone would have too little
// room there, of the next.
func (c *chart) goal(e entrant, room int) {
	words, class := "goal: "+e.goal, "d-goal d-tone2"
	if e.missed() {
		class = "d-goal d-tone4"
	}
	width := labelFont.width(words)
	if c.goals = max(c.goals, width); width > room {
		c.y += chartLine
		class += " d-below"
	}
	c.write(`x="100%" class="`+class+`"`, escape(words))
}

// write writes markup as text on the current line.
func (c *chart) write(attributes, markup string) {
	fmt.Fprintf(&c.body, `<%s y="%gem">%s</text>`, phrase(" ", "text", attributes), ems(c.y), markup)
}

// ems converts from tenths of an em.
func ems(tenths int) float64 { return float64(tenths) / 10 }

// wrap breaks text at spaces into lines no wider than width.
func wrap(text string, width int) (lines []string) {
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && labelFont.width(lines[last]+" "+word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
