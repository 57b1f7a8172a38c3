package kit

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"example.com/looptolog/internal/gosrc"
	"example.com/looptolog/workshop/judge"
)

// maxLines is how much of a complaint is passed on.
const maxLines = 8

// A Scratch is a temporary folder that holds a module.
type Scratch string

// NewScratch writes files to a new one.
func NewScratch(files gosrc.Files) (Scratch, error) {
	dir, err := os.MkdirTemp("", "workshop-")
	if err != nil {
		return "", err
	}
	if err := judge.Write(dir, files); err != nil {
		os.RemoveAll(dir)
		return "", err
	}
	return Scratch(dir), nil
}

// Go runs the go command there, and returns what it said. An error has the
// start of that.
func (s Scratch) Go(ctx context.Context, verb string, args ...string) (string, error) {
	out, err := judge.Go(ctx, string(s), verb, args...)
	if out = strings.TrimSpace(out); err != nil {
		lines := slices.DeleteFunc(strings.Split(out, "\n"), func(line string) bool {
			return strings.HasPrefix(line, "go: downloading") || strings.HasPrefix(line, "#")
		})
		return "", fmt.Errorf("go %s: %w\n%s", verb, err, strings.Join(lines[:min(len(lines), maxLines)], "\n"))
	}
	return out, nil
}

// Close removes the folder.
func (s Scratch) Close() { os.RemoveAll(string(s)) }
