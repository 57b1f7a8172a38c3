// Command lab plays a scenario on a chapter's code and prints its trace.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"example.com/looptolog/internal/diag"
	"example.com/looptolog/internal/scenario"
	"example.com/looptolog/internal/scenario/labs"
)

const usage = `usage: lab [-v] CHAPTER FILE

Plays the scenario in FILE on a chapter's code, in virtual time, and prints its
trace. FILE may be - for standard input. docs/scenarios.md gives the languages.

  -v  also print what happens inside the piece, on lines marked ~

Chapters: %s
`

func main() { os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

// run is the whole command. It returns the exit status.
func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	flags := flag.NewFlagSet("lab", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.Usage = func() { fmt.Fprintf(stderr, usage, chapters()) }
	verbose := flags.Bool("v", false, "")

	// The flag may stand before, between or after the operands.
	var operands []string
	for len(args) > 0 {
		if err := flags.Parse(args); errors.Is(err, flag.ErrHelp) {
			return 0
		} else if err != nil {
			return 2
		}
		if args = flags.Args(); len(args) > 0 {
			operands, args = append(operands, args[0]), args[1:]
		}
	}
	if len(operands) != 2 {
		flags.Usage()
		return 2
	}

	trace, err := play(operands[0], operands[1], stdin)
	if !*verbose {
		trace = trace.Plain()
	}
	_, printErr := io.WriteString(stdout, trace.String())
	if err = errors.Join(err, printErr); err != nil {
		fmt.Fprintln(stderr, err)
		return 2
	}
	return 0
}

// play reads a script and plays it in a chapter's lab.
func play(chapter, file string, stdin io.Reader) (scenario.Trace, error) {
	player, ok := labs.Players[chapter]
	if !ok {
		return nil, fmt.Errorf("no lab is named %q (there are: %s)%s", chapter, chapters(), diag.Hint(chapter, maps.Keys(labs.Players)))
	}
	in := stdin
	if file != "-" {
		f, err := os.Open(file)
		if err != nil {
			return nil, err
		}
		defer f.Close()
		in = f
	}
	script, err := scenario.ReadScript(file, in)
	if err != nil {
		return nil, err
	}
	return player(script)
}

// chapters lists the chapters that have a lab.
func chapters() string { return strings.Join(slices.Sorted(maps.Keys(labs.Players)), ", ") }
