package diagrams

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/looptolog/internal/diag"
)

// A Row is a line of a table, with the plain words of each cell.
type Row struct {
	At    diag.Pos
	Cells []string
}

// chartHeader is the first row of a table that can be charted.
var chartHeader = []string{"Work", "Ours", "Peer", "Theirs", "Ratio", "Goal"}

// A comparison is one piece of work, and what it cost each entrant, ours first.
type comparison struct {
	work     string
	entrants []entrant
}

// An entrant is one bar of a chart. All but its value is as the table words it.
type entrant struct {
	at                        diag.Pos
	name, amount, ratio, goal string
	value                     float64
}

// missed reports whether the entrant has a goal that was not reached.
func (e entrant) missed() bool { return strings.HasSuffix(e.goal, ", missed") }

// readComparisons returns the works of a table that have a peer.
func (f *figure) readComparisons(table []Row) (all []comparison) {
	if !slices.Equal(table[0].Cells, chartHeader) {
		f.problems.Addf(table[0].At, "a chart needs a table with the columns %s", strings.Join(chartHeader, " | "))
		return nil
	}
	for _, row := range table[1:] {
		if slices.ContainsFunc(row.Cells, func(cell string) bool { return !f.short(row.At, cell) }) {
			return nil
		}
		work, ours, peer, theirs, ratio, goal := row.Cells[0], row.Cells[1], row.Cells[2], row.Cells[3], row.Cells[4], row.Cells[5]
		switch {
		case work != "":
			all = append(all, comparison{work, []entrant{{at: row.At, name: "Ours", amount: ours}}})
		case all == nil:
			f.problems.Addf(row.At, "a blank Work continues the row above, and this row is the first")
			return nil
		case ours != "" || peer == "":
			f.problems.Addf(row.At, "a blank Work continues the row above, so it needs a Peer and a blank Ours")
		}
		c := &all[len(all)-1]
		if peer != "" {
			c.entrants = append(c.entrants, entrant{at: row.At, name: peer, amount: theirs, ratio: ratio})
		} else if theirs != "" {
			f.problems.Addf(row.At, "%q is the figure of no Peer", theirs)
		}
		last := &c.entrants[len(c.entrants)-1]
		if last.goal = goal; goal != "" && !last.missed() && !strings.HasSuffix(goal, ", met") {
			f.problems.Addf(row.At, `a goal ends in ", met" or ", missed", and %q does not`, goal)
		}
	}
	all = slices.DeleteFunc(all, func(c comparison) bool { return len(c.entrants) == 1 })
	for _, c := range all {
		f.readAmounts(c.entrants)
	}
	return all
}

// amountForm matches a number, and then its unit if it has one.
var amountForm = regexp.MustCompile(`^(\d+(?:,\d{3})*(?:\.\d+)?)(?: (\D.*))?$`)

// readAmounts gives entrants their values. They share a scale, so they must
// share a unit.
func (f *figure) readAmounts(entrants []entrant) {
	var unit string
	for i, e := range entrants {
		match := amountForm.FindStringSubmatch(e.amount)
		switch {
		case i > 0 && e.amount == "not installed":
		case match == nil:
			f.problems.Addf(e.at, `a figure is a number and a unit, such as "2.5 ms", not %q`, e.amount)
			return
		case i > 0 && match[2] != unit:
			f.problems.Addf(e.at, "%s and %s share a scale, so they need the same unit", entrants[0].amount, e.amount)
		default:
			unit = match[2]
			entrants[i].value, _ = strconv.ParseFloat(strings.ReplaceAll(match[1], ",", ""), 64) // it has matched
		}
	}
}

// pick returns the comparisons whose work starts with one of the beginnings,
// or all of them if none is given.
func pick(all []comparison, beginnings []string) ([]comparison, error) {
	if len(beginnings) == 0 {
		return all, nil
	}
	var works []string
	for _, c := range all {
		works = append(works, c.work)
	}
	for _, b := range beginnings {
		if !slices.ContainsFunc(works, func(work string) bool { return strings.HasPrefix(work, b) }) {
			return nil, fmt.Errorf("no work with a peer begins %.80q; the table has %q", b, works[:min(len(works), 8)])
		}
	}
	return slices.DeleteFunc(all, func(c comparison) bool {
		return !slices.ContainsFunc(beginnings, func(b string) bool { return strings.HasPrefix(c.work, b) })
	}), nil
}
