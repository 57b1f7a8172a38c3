package diagrams

import (
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/looptolog/internal/diag"
)

const header = "Work|Ours|Peer|Theirs|Ratio|Goal\n"

// rowsOf cuts text into rows and, like Markdown, makes each as long as the first.
func rowsOf(text string) (rows []Row) {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		cells := make([]string, strings.Count(lines[0], "|")+1)
		copy(cells, strings.Split(line, "|"))
		rows = append(rows, Row{diag.Pos{File: "f", Line: i + 1}, cells})
	}
	return rows
}

const costs = header + `Sort|1,000 ns||||at most 5 ns, missed
||<slow>|4,000 ns|4.0×|3×, met
||absent|not installed
Allocations|0||||at most 0, met
Hold|3 B|lean|1.5 B|0.5×
Nothing|0|idle|0`

// matches returns the first group of each match of a pattern.
func matches(pattern, text string) (groups []string) {
	for _, m := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		groups = append(groups, m[1])
	}
	return groups
}

func TestAChartDrawsEachWorkThatHasAPeerOnItsOwnScale(t *testing.T) {
	svg, err := FromTable("costs", rowsOf(costs), nil)
	if err != nil {
		t.Fatal(err)
	}
	for pattern, want := range map[string][]string{
		`d-work"[^>]*>([^<]*)`:                  {"Sort", "Hold", "Nothing"},
		`--share:([^"]*)`:                       {"0.250", "1.000", "0.000", "1.000", "0.500", "0.000", "0.000"},
		`d-ours"><text[^>]*>Ours<[^>]*>([^<]*)`: {"1,000 ns", "3 B", "0"},
		`d-tone2[^>]*>([^<]*)`:                  {"goal: 3×, met"},
		`d-tone4[^>]*>([^<]*)`:                  {"goal: at most 5 ns, missed"},
		`\n(Sort.*)`:                            {"Sort. Ours 1,000 ns (goal: at most 5 ns, missed); &lt;slow&gt; 4,000 ns, 4.0× ours (goal: 3×, met); absent not installed."},
	} {
		if got := matches(pattern, svg); !slices.Equal(got, want) {
			t.Errorf("%s matches %q, want %q", pattern, got, want)
		}
	}
	svg, _ = FromTable("costs", rowsOf(costs), []string{"No", "Sort"})
	if got := matches(`d-work"[^>]*>([^<]*)`, svg); !slices.Equal(got, []string{"Sort", "Nothing"}) {
		t.Errorf("the works picked are %q, want Sort and Nothing", got)
	}
}

func TestATableThatCannotBeCharted(t *testing.T) {
	for _, c := range []struct{ text, pick, want string }{
		{"A|B\n1|2", "", "f:1: a chart needs a table with the columns Work | Ours | Peer | Theirs | Ratio | Goal"},
		{header + "w|1 s", "", "f:1: no work in this table has a peer, so a chart has nothing to compare"},
		{header + "||p|1 s", "", "f:2: a blank Work continues the row above, and this row is the first"},
		{header + "w|1 s\n|2 s|p|1 s", "", "f:3: a blank Work continues the row above, so it needs a Peer and a blank Ours"},
		{header + "w|1 s||2 s", "", `f:2: "2 s" is the figure of no Peer`},
		{header + "w|fast|p|2 s", "", `f:2: a figure is a number and a unit, such as "2.5 ms", not "fast"`},
		{header + "w|1 s|p|-2 s", "", `f:2: a figure is a number and a unit, such as "2.5 ms", not "-2 s"`},
		{header + "w|1 s|p|2 ms", "", "f:2: 1 s and 2 ms share a scale, so they need the same unit"},
		{header + "w|1 s|p|2 s||3×", "", `f:2: a goal ends in ", met" or ", missed", and "3×" does not`},
		{header + strings.Repeat("w", 81) + "|1|p|2", "", "f:2: more than 80 characters in a label, the limit for a figure; use fewer"},
		{header + "w|1" + strings.Repeat("\n||p|2", 40), "", "more than 40 bars, the limit for a figure; name the works to draw"},
		{costs, "Alloc", `no work with a peer begins "Alloc"; the table has ["Sort" "Hold" "Nothing"]`},
	} {
		if _, err := FromTable("", rowsOf(c.text), strings.Fields(c.pick)); err == nil || err.Error() != c.want {
			t.Errorf("the error is %v, want %s", err, c.want)
		}
	}
}

// FuzzCharts checks that any table is refused at one of its rows, or gives a
// well-formed chart in which no bar leaves its scale and no text became markup.
func FuzzCharts(f *testing.F) {
	f.Add(strings.TrimPrefix(costs, header))
	f.Add("\x00</text>|0.0|\"&|99999999999999999999999999999999999999999999999999|<g>|<a>, met")
	f.Fuzz(func(t *testing.T, body string) {
		rows := rowsOf(header + body)
		svg, err := FromTable(body, rows, nil)
		if err != nil {
			if problems, placed := errors.AsType[diag.List](err); placed && problems[0].Line == 0 || !placed && len(rows) <= maxRows/2 {
				t.Fatalf("%v does not say where", err)
			}
			return
		}
		for decoder := xml.NewDecoder(strings.NewReader(svg)); err != io.EOF; {
			var token xml.Token
			if token, err = decoder.Token(); err != nil && err != io.EOF {
				t.Fatalf("%v in %s", err, svg)
			}
			if e, ok := token.(xml.StartElement); ok && !slices.Contains(strings.Fields("svg g text tspan rect desc"), e.Name.Local) {
				t.Fatalf("text became <%s> in %s", e.Name.Local, svg)
			}
		}
		for _, share := range shares.FindAllStringSubmatch(svg, -1) {
			if n, err := strconv.ParseFloat(share[1], 64); err != nil || !(0 <= n && n <= 1) {
				t.Fatalf("a bar has the share %s", share[1])
			}
		}
	})
}

var shares = regexp.MustCompile(`"--share:([^"]*)`)
