// Package scenario holds what every lab shares: the script that goes in, and
// the trace that comes out. A lab gives the words of a script their meaning.
package scenario

import (
	"io"
	"strings"

	"example.com/looptolog/internal/diag"
	"example.com/looptolog/internal/textfile"
)

// A Player plays a script on a chapter's code. A script that does not parse
// is not played: the trace is empty, and the error is a [diag.List]. A play
// that cannot go on returns the trace so far with its error.
type Player func(Script) (Trace, error)

// A Script is the lines of a scenario that say something.
type Script []Line

// A Line is one line of a script, less its comment and outer space.
type Line struct {
	diag.Pos
	Text string
}

// ReadScript reads a script. The name is for error messages.
func ReadScript(name string, r io.Reader) (Script, error) {
	text, err := textfile.Read(name, r)
	if err != nil {
		return nil, err
	}
	var script Script
	at := diag.Pos{File: name}
	for line := range strings.Lines(string(text)) {
		at.Line++
		line, _, _ = strings.Cut(line, "#")
		if line = strings.TrimSpace(line); line != "" {
			script = append(script, Line{at, line})
		}
	}
	return script, nil
}
