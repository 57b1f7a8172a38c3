package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestTableJudgesEachGoalAndNamesMissingPeers(t *testing.T) {
	times := []float64{90, 10, 20}
	s := suite{
		rows: []row{
			{work: "sort", unit: "ms", peers: []goal{{"slow", 3}, {"slow", 5}, {"absent", 2}}},
			{work: "garbage", exact: true},
		},
		entrants: []entrant{
			{ours, func(string) (readings, error) {
				defer func() { times = times[1:] }()
				return readings{"sort": times[0], "garbage": 1}, nil
			}},
			{"slow", func(string) (readings, error) { return readings{"sort": 80}, nil }},
			{"absent", func(string) (readings, error) { return nil, nil }},
		},
	}
	results, err := s.measure(len(times), func(_ suite, e entrant, dir string) (readings, error) { return e.run(dir) })
	if err != nil {
		t.Fatal(err)
	}
	want := `| Work | Ours | Peer | Theirs | Ratio | Goal |
|---|--:|---|--:|--:|---|
| sort | 20 ms | slow | 80 ms | 4.0× | 3×, met |
| | | slow | 80 ms | 4.0× | 5×, **missed** |
| | | absent | not installed | | |
| garbage | 1 | | | | at most 0, **missed** |
`
	if got := s.report(results); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestGrowthIsJudgedAgainstItsLimit(t *testing.T) {
	s := suite{table: suite.growthTable, rows: []row{{work: "time", unit: "s", limit: 13}, {work: "memory", unit: "MiB", limit: 1.3}}}
	got := s.report(results{usual: {"time": 2, "memory": 10}, tenfold: {"time": 21, "memory": 15}})
	want := `| Work | As named | Ten times as many | Growth | Goal |
|---|--:|--:|--:|---|
| time | 2 s | 21 s | 10.5× | at most 13×, met |
| memory | 10 MiB | 15 MiB | 1.5× | at most 1.3×, **missed** |
`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestRewriteReplacesOneTable(t *testing.T) {
	file := filepath.Join(t.TempDir(), "page.md")
	if err := os.WriteFile(file, []byte("## A\n\nNone.\n\n## B\n\nWhy.\n\n| old |\n|---|\n\nMore.\n\n| other |\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	if err := rewrite(file, "A", "| new |\n"); err == nil {
		t.Error("a section with no table was rewritten")
	}
	err := rewrite(file, "B", "| new |\n")
	got, _ := os.ReadFile(file)
	if want := "## A\n\nNone.\n\n## B\n\nWhy.\n\n| new |\n\nMore.\n\n| other |\n"; err != nil || string(got) != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}
