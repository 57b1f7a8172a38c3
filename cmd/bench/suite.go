package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
)

// The names under which the book's own code is entered.
const (
	ours           = "ours"             // beside peers
	usual, tenfold = "usual", "tenfold" // beside itself
)

// A suite is some work that the book's code and its peers each do.
type suite struct {
	name     string // its heading in docs/benchmarks.md
	rows     []row
	entrants []entrant
	prepare  func(dir string) error      // sets up a scratch folder; may be nil
	table    func(suite, results) string // nil for peerTable
	once     bool                        // one round is long enough
}

// A row is one thing measured. Less is always better.
type row struct {
	work  string // also the key of its readings
	unit  string
	peers []goal
	limit float64 // the most that ours, or its growth, should be; 0 for no such goal
	exact bool    // ours should be nothing at all
}

// alone returns rows that have neither peer nor goal.
func alone(unit string, works ...string) (rows []row) {
	for _, work := range works {
		rows = append(rows, row{work: work, unit: unit})
	}
	return rows
}

// A goal says how many times better than a peer ours should be. A ratio of 0
// only reports the peer.
type goal struct {
	peer  string
	ratio float64
}

// An entrant does a suite's work once for each call of run, which is given the
// scratch folder. A peer whose program is missing returns errNotInstalled.
type entrant struct {
	name string
	run  func(dir string) (readings, error)
}

// readings are one run's measurements, by the work of their rows.
type readings map[string]float64

var errNotInstalled = errors.New("not installed")

// results are the median readings of each entrant that is installed.
type results map[string]readings

// measure runs the entrants in turn, so that a slow spell hits them alike.
func (s suite) measure(rounds int, run runner) (results, error) {
	dir, err := os.MkdirTemp("", "bench")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if s.prepare != nil {
		if err := s.prepare(dir); err != nil {
			return nil, err
		}
	}

	if s.once {
		rounds = 1
	}
	type key struct{ entrant, work string }
	samples := make(map[key][]float64)
	for range rounds {
		for _, e := range s.entrants {
			got, err := run(s, e, dir)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", e.name, err)
			}
			for work, value := range got {
				samples[key{e.name, work}] = append(samples[key{e.name, work}], value)
			}
		}
	}

	medians := make(results)
	for k, values := range samples {
		if medians[k.entrant] == nil {
			medians[k.entrant] = make(readings)
		}
		slices.Sort(values)
		medians[k.entrant][k.work] = values[len(values)/2]
	}
	return medians, nil
}
