package diagrams

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A story is a figure in words: a line that sets the scene, and a line for each
// step. It is the figure's text alternative, and its subtitles on a projector.
type story struct {
	scene string
	steps []string
}

// tell adds a step, and returns its number. The first is 1.
func (s *story) tell(line string) int {
	s.steps = append(s.steps, line)
	return len(s.steps)
}

// desc returns the story as an SVG element, with a sentence on each line.
func (s *story) desc() string {
	lines := append([]string{s.scene}, s.steps...)
	for i, line := range lines {
		if lines[i] = escape(line); strings.TrimRight(line, ".?!") == line {
			lines[i] += "."
		}
	}
	return "<desc>" + strings.Join(lines, "\n") + "</desc>"
}

// during marks whatever draw draws as part of a step.
func (c *canvas) during(step int, draw func()) {
	fmt.Fprintf(&c.body, `<g data-step="%d">`, step)
	draw()
	c.body.WriteString("</g>")
}

// phrase joins the parts that are not empty.
func phrase(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), separator)
}

// words says what a sequence's message or note is.
func (s step) words(actors []string) string {
	switch {
	case s.verb == "note":
		return phrase(": ", actors[s.from], s.label)
	case s.from == s.to:
		return phrase(": ", actors[s.from]+" to itself", s.label)
	}
	return phrase(": ", actors[s.from]+" to "+actors[s.to], s.label)
}

// scene names the boxes of a grid, row by row.
func (g *grid) scene() string {
	rows := make([]string, g.size.Y)
	for _, b := range g.boxes {
		name := b.label
		if b.second != "" {
			name += " (" + b.second + ")"
		}
		rows[b.cell.Y] = phrase(", ", rows[b.cell.Y], name)
	}
	return "Boxes, row by row: " + phrase("; ", rows...)
}

// words says which boxes an arrow joins.
func (g *grid) words(a *arrow) string {
	from, to := g.boxes[g.ids.number[a.args[0]]].label, g.boxes[g.ids.number[a.args[1]]].label
	if to = " to " + to; a.both {
		to += " and back"
	}
	return phrase(": ", from+to, a.arg(2, ""))
}

// narrate gives a timeline a step for each time at which something happens, and
// returns the steps by their times.
func (t *timeline) narrate(s *story) map[int64]int {
	var names []string
	news := map[int64][]string{}
	for _, l := range t.lanes {
		names = append(names, l.name)
		for _, in := range l.instants {
			var verbs []string
			for _, verb := range in.verbs {
				verbs = append(verbs, t.verbs.names[verb])
			}
			words := strings.Join(verbs, ", ") + " " + l.name
			if in.count > len(verbs) {
				words += fmt.Sprintf(" (%d events)", in.count)
			}
			news[in.at] = append(news[in.at], words)
		}
		for _, b := range l.bars {
			news[b.from] = append(news[b.from], fmt.Sprintf("%s: %s until %d", l.name, t.states.names[b.state], b.to))
		}
	}
	for _, e := range t.rules {
		news[e.At] = append(news[e.At], e.from(0))
	}
	s.scene = phrase(" of ", fmt.Sprintf("A timeline, %d ms long,", t.last), strings.Join(names, ", "))
	steps := map[int64]int{}
	for _, at := range slices.Sorted(maps.Keys(news)) {
		steps[at] = s.tell(fmt.Sprintf("At %d ms, %s", at, strings.Join(news[at], "; ")))
	}
	return steps
}

// words says what happened in the drawn phases of a round.
func (r round) words(cells []*visit) string {
	var phases []string
	for _, v := range cells {
		var items []string
		for _, e := range v.contents() {
			items = append(items, e.chip())
		}
		if items != nil {
			phases = append(phases, strings.Join(items, ", ")+" in "+v.from(1))
		}
	}
	if phases == nil {
		phases = []string{"nothing runs"}
	}
	return phrase(" at ", "Round "+r.from(1), r.when()) + ": " + strings.Join(phases, "; ")
}

// words reads out a row of cells. A tone is given by its meaning, and a run of
// like cells by its length.
func (m film) words(fr frame) string {
	var runs []string
	for rest := fr.cells; len(rest) > 0; {
		c, n := rest[0], 1
		for n < len(rest) && rest[n] == c {
			n++
		}
		run := c.word
		if run == "" {
			run = "empty"
		}
		if m.keys[c.tone] != "" {
			run += " (" + m.keys[c.tone] + ")"
		}
		if n > 1 {
			run += fmt.Sprint(" ×", n)
		}
		runs, rest = append(runs, run), rest[n:]
	}
	return phrase(". ", strings.Join(fr.captions, "; "), phrase(": ", fr.name, strings.Join(runs, ", ")))
}

// words reads out a comparison.
func (c comparison) words() string {
	var entrants []string
	for _, e := range c.entrants {
		words := e.name + " " + e.amount
		if e.ratio != "" {
			words += ", " + e.ratio + " ours"
		}
		if e.goal != "" {
			words += " (goal: " + e.goal + ")"
		}
		entrants = append(entrants, words)
	}
	return c.work + ". " + strings.Join(entrants, "; ")
}
