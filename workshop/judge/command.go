package judge

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"example.com/looptolog/chapters/process"
)

// maxOutput is how many bytes a command may write before it is stopped.
const maxOutput = 2 << 20

var errFlood = errors.New("too much output")

// environment overrides the settings that would change a verdict. An empty
// GOFLAGS would give way to one that "go env -w" has stored.
var environment = []string{
	"GOWORK=off", "GOFLAGS=-buildvcs=false", "GO111MODULE=on",
	"GOOS=" + runtime.GOOS, "GOARCH=" + runtime.GOARCH,
	"GOTRACEBACK=all", "GORACE=halt_on_error=1 atexit_sleep_ms=0",
}

// Go runs one of the go command's verbs in a folder. Those that compile all get
// the same flags, so that copies of the book share the build cache. Nobody debugs
// these programs, and stacks have their lines without a debugger's tables.
func Go(ctx context.Context, dir, verb string, args ...string) (string, error) {
	words := []string{"go", verb}
	if slices.Contains([]string{"build", "list", "run", "test"}, verb) {
		words = append(words, "-trimpath", "-gcflags=./...=-dwarf=false", "-ldflags=-s -w")
	}
	return Command(ctx, dir, append(words, args...)...)
}

// Command runs a program in a folder, and returns all that it wrote. Nothing
// that the program starts outlives the call, or this process.
func Command(ctx context.Context, dir string, args ...string) (string, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	out := &capped{full: func() { stop(errFlood) }}

	line, err := shellLine(runtime.GOOS, dir, args)
	if err != nil {
		return err.Error(), err
	}
	err = process.Command{Line: line, Env: environment, Stdout: out, Stderr: out}.Run(ctx)
	if out.text.Len() >= maxOutput {
		err = errFlood
	}
	return out.text.String(), err
}

// shellLine quotes a command so that the system's shell takes no word for code.
func shellLine(goos, dir string, args []string) (string, error) {
	line := "cd %s && exec %s 2>&1"
	var words []string
	for _, word := range append([]string{dir}, args...) {
		switch {
		case goos != "windows":
			words = append(words, "'"+strings.ReplaceAll(word, "'", `'\''`)+"'")
		case strings.ContainsAny(word, `"%`):
			return "", fmt.Errorf(`cmd.exe cannot be given %s, which has a " or a %%`, word)
		default:
			line, words = "cd /d %s && %s 2>&1", append(words, `"`+word+`"`)
		}
	}
	return fmt.Sprintf(line, words[0], strings.Join(words[1:], " ")), nil
}

// capped keeps output up to maxOutput.
type capped struct {
	mu   sync.Mutex
	text strings.Builder
	full func()
}

func (c *capped) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.text.Write(p[:min(len(p), maxOutput-c.text.Len())])
	if c.text.Len() == maxOutput {
		c.full()
	}
	return len(p), nil
}
