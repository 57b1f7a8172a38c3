// Command bench measures the book's pieces beside their peers, in one run.
package main

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strings"
)

const usage = `usage: go -C cmd/bench run . [-run REGEXP] [-rounds N] [-write]

Times each piece and its peers in turn, several rounds over, and prints the
medians. docs/benchmarks.md gives the method, and how to install the peers.

`

// figures is the page that holds the current figures.
const figures = "../../docs/benchmarks.md"

// suites are all that there is to measure, in the order of the book.
var suites = []suite{
	timerSuite, countSuite, handleSuite, monitorSuite, poolSuite, consumerSuite, socketSuite, actorSuite,
	journalSuite, jobSuite, siteSuite, commandSuite, scaleSuite, backlogSuite,
}

func main() {
	flag.Usage = func() {
		fmt.Fprint(os.Stderr, usage)
		flag.PrintDefaults()
	}
	pattern := flag.String("run", "", "measure only the suites whose names match, in any case")
	rounds := flag.Int("rounds", 5, "how many times to measure each")
	write := flag.Bool("write", false, "put the tables into docs/benchmarks.md too")
	flag.Parse()

	var err error
	switch {
	case flag.NArg() == 0:
		err = run(*pattern, *rounds, *write)
	case flag.NArg() == 4 && flag.Arg(0) == childMark:
		err = child(flag.Arg(1), flag.Arg(2), flag.Arg(3))
	default:
		err = fmt.Errorf("unexpected argument %q; to pick suites, use -run", flag.Arg(0))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// run measures and reports the suites whose names match a pattern.
func run(pattern string, rounds int, write bool) error {
	wanted, err := regexp.Compile("(?i)" + pattern)
	if err != nil {
		return err
	}
	if rounds < 1 {
		return fmt.Errorf("-rounds is %d; it must be at least 1", rounds)
	}
	var chosen []suite
	var names []string
	for _, s := range suites {
		if names = append(names, s.name); wanted.MatchString(s.name) {
			chosen = append(chosen, s)
		}
	}
	if chosen == nil {
		return fmt.Errorf("%q matches none of: %s", pattern, strings.Join(names, ", "))
	}

	fmt.Printf("%s %s/%s, %d cores, median of %d\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), rounds)
	for _, s := range chosen {
		results, err := s.measure(rounds, apart)
		if err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		table := s.report(results)
		fmt.Printf("\n## %s\n\n%s", s.name, table)
		if write {
			if err := rewrite(figures, s.name, table); err != nil {
				return err
			}
		}
	}
	return nil
}
