package main

import (
	"fmt"
	"math"
	"os"
	"regexp"
	"strings"
)

// level is the ratio of a goal that is only to be no slower. Within 1.3 times
// either way is a tie.
const level = 1 / 1.3

// report returns a suite's results as a table in Markdown.
func (s suite) report(all results) string {
	if s.table != nil {
		return s.table(s, all)
	}
	return s.peerTable(all)
}

// plainTable has only our own figures.
func (s suite) plainTable(all results) string {
	table := "| Work | Time |\n|---|--:|\n"
	for _, r := range s.rows {
		table += fmt.Sprintf("| %s | %s |\n", r.work, amount(all[ours][r.work], r.unit))
	}
	return table
}

// growthTable says what ten times the work costs.
func (s suite) growthTable(all results) string {
	table := "| Work | As named | Ten times as many | Growth | Goal |\n|---|--:|--:|--:|---|\n"
	for _, r := range s.rows {
		small, large := all[usual][r.work], all[tenfold][r.work]
		table += fmt.Sprintf("| %s | %s | %s | %.1f× | %s |\n", r.work, amount(small, r.unit), amount(large, r.unit),
			large/small, verdict(fmt.Sprintf("at most %.3g×", r.limit), large/small <= r.limit))
	}
	return table
}

// peerTable has a line for each peer.
func (s suite) peerTable(all results) string {
	var b strings.Builder
	b.WriteString("| Work | Ours | Peer | Theirs | Ratio | Goal |\n|---|--:|---|--:|--:|---|\n")
	for _, r := range s.rows {
		mine, measured := all[ours][r.work]
		if !measured {
			fmt.Fprintf(&b, "| %s | not measured on this system | | | | |\n", r.work)
			continue
		}
		lead := fmt.Sprintf("| %s | %s |", r.work, amount(mine, r.unit))
		switch {
		case r.limit > 0 || r.exact:
			fmt.Fprintf(&b, "%s | | | %s |\n", lead, verdict("at most "+amount(r.limit, r.unit), mine <= r.limit))
			lead = "| | |"
		case len(r.peers) == 0:
			fmt.Fprintf(&b, "%s | | | |\n", lead)
		}
		for _, g := range r.peers {
			if theirs, ok := all[g.peer][r.work]; ok {
				fmt.Fprintf(&b, "%s %s | %s | %.1f× | %s |\n", lead, g.peer, amount(theirs, r.unit), theirs/mine, g.judge(theirs/mine))
			} else {
				fmt.Fprintf(&b, "%s %s | not installed | | |\n", lead, g.peer)
			}
			lead = "| | |"
		}
	}
	return b.String()
}

// judge says whether a ratio reaches the goal.
func (g goal) judge(ratio float64) string {
	switch g.ratio {
	case 0:
		return ""
	case level:
		return verdict("level", ratio >= level)
	}
	return verdict(fmt.Sprintf("%g×", g.ratio), ratio >= g.ratio)
}

// verdict words a goal and its outcome.
func verdict(goal string, met bool) string {
	if met {
		return goal + ", met"
	}
	return goal + ", **missed**"
}

// amount gives a value to three figures, or as a whole number if it has more.
func amount(value float64, unit string) string {
	if math.Abs(value) >= 100 {
		return strings.TrimSpace(fmt.Sprintf("%.0f %s", value, unit))
	}
	return strings.TrimSpace(fmt.Sprintf("%.3g %s", value, unit))
}

// rewrite replaces the first table in a section of a Markdown file.
func rewrite(file, heading, table string) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	section := regexp.MustCompile(`(?m)^## ` + regexp.QuoteMeta(heading) + `\r?\n(?:(?:[^#|\n].*)?\n)*((?:\|.*\n)+)`)
	at := section.FindSubmatchIndex(text)
	if at == nil {
		return fmt.Errorf("%s has no table under the heading %q", file, heading)
	}
	return os.WriteFile(file, []byte(string(text[:at[2]])+table+string(text[at[3]:])), 0o666)
}
