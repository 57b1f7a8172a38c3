// Package judge compiles an answer to an exercise, runs the book's tests on it,
// and says what went wrong first.
package judge

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// shortLimit is how long a test may run if the solution passes it at once.
	shortLimit = 1200 * time.Millisecond
	// secondLimit is the least that is fair to an answer that has not stopped.
	secondLimit = shortLimit + 100*time.Millisecond
	// slack is how many times slower than the solution an answer may be.
	slack = 8
	// longLimit is for an answer that is believed to be right.
	longLimit = 3 * time.Minute
	// grace is added to a limit for the time outside the test itself, where
	// the testing package keeps no clock.
	grace = 5 * time.Second
)

// A Trial is one answer on its way to a verdict.
type Trial struct {
	*Module
	Race bool

	// Reference is the solution. A test that seems to hang is timed against
	// it, there and then, so that a slow or busy machine fails nobody.
	// Without one, a test has minutes.
	Reference *Trial

	// Binaries, if set, is a folder that keeps the test binaries from one
	// trial to the next, which saves linking those that have not changed.
	Binaries string

	// Compiling, if set, is called as the compiler starts, and what it
	// returns is called when the compiler has finished.
	Compiling func() (done func())

	mu    sync.Mutex
	dir   string
	built map[string]string // the test binary of each package
}

// Close removes the trial's scratch folder.
func (t *Trial) Close() {
	if t.dir != "" {
		os.RemoveAll(t.dir)
	}
}

// Run returns the verdict on the first test that fails, or else Passed. An
// error means that no verdict could be reached.
func (t *Trial) Run(ctx context.Context) (Verdict, error) {
	subtests := make(map[string]bool) // whether each selector has matched one
	for _, test := range t.Tests {
		out, err := t.try(ctx, test)
		if ctx.Err() != nil {
			return Verdict{}, context.Cause(ctx)
		}
		if refused, ok := errors.AsType[compileError](err); ok {
			return refused.verdict()
		}
		if strings.Contains(out, "FATAL: ThreadSanitizer") {
			return Verdict{}, fmt.Errorf("the race detector cannot start: %s", out)
		}
		if v := t.read(test, out, err); v.Outcome != Passed {
			return v, nil
		}
		if test.Sub != "" {
			subtests[test.Sub] = subtests[test.Sub] || strings.Contains(out, "--- PASS: "+test.Name+"/")
		}
	}
	for sub, matched := range subtests {
		if !matched {
			return Verdict{}, fmt.Errorf("the exercise selects the subtest %q, and there is none", sub)
		}
	}
	return Verdict{Outcome: Passed}, nil
}

// try runs a test. Running out of time fails an answer only if the solution,
// timed alongside, needed far less. A stall may have hit the one and missed the
// other, so an answer that was still moving also gets a second, longer run.
func (t *Trial) try(ctx context.Context, test Test) (string, error) {
	if _, err := t.compile(ctx, test.Dir); err != nil {
		return "", err
	}
	if t.Reference == nil {
		out, _, err := t.execute(ctx, test, longLimit)
		return out, err
	}
	for limit := shortLimit; ; {
		out, fair, err := t.alongside(ctx, test, limit)
		if fair > 0 && mayGoOn(t.goroutines(out)) {
			fair = max(fair, secondLimit)
		}
		if fair <= limit || limit >= longLimit || ctx.Err() != nil {
			return out, err
		}
		limit = min(fair*5/4, longLimit) // with room for the next timing to differ
	}
}

// alongside runs a test, and runs the solution too once a quarter of the limit
// has gone. If the answer uses it all up, fair is how long it should have had.
func (t *Trial) alongside(ctx context.Context, test Test, limit time.Duration) (out string, fair time.Duration, err error) {
	ctx, cancel := context.WithCancel(ctx)
	measured := make(chan time.Duration, 1)
	var yardstick sync.WaitGroup
	defer yardstick.Wait()
	defer cancel()
	yardstick.Go(func() {
		select {
		case <-ctx.Done():
			close(measured)
		case <-time.After(limit / 4):
			_, took, _ := t.Reference.execute(ctx, test, longLimit)
			measured <- took
		}
	})
	out, took, err := t.execute(ctx, test, limit)
	if err != nil && took >= limit && timedOut(out, err) {
		fair = max(slack*<-measured, shortLimit)
		out = t.wholeDump(ctx, test, limit, out)
	}
	return out, fair, err
}

// wholeDump returns the output of a run that timed out, with every stack in it.
// The runtime leaves out a goroutine that another thread is still running, as is
// likely on a busy machine, and that is the one that loops. On one processor
// there can be none.
func (t *Trial) wholeDump(ctx context.Context, test Test, limit time.Duration, out string) string {
	if strings.Contains(out, "running on other thread; stack unavailable") {
		if again, _, _ := t.execute(ctx, test, limit, "-test.cpu=1"); timedOut(again, nil) {
			return again
		}
	}
	return out
}

// timedOut reports whether a run was stopped for taking too long.
func timedOut(out string, err error) bool {
	return strings.Contains(out, "panic: test timed out") || errors.Is(err, context.DeadlineExceeded)
}

// execute runs one test in a process of its own, so that a leak or a crash is
// blamed on the test that caused it. The time leaves out compiling.
func (t *Trial) execute(ctx context.Context, test Test, limit time.Duration, flags ...string) (string, time.Duration, error) {
	binary, err := t.compile(ctx, test.Dir)
	if err != nil {
		return "", 0, err
	}
	ctx, cancel := context.WithTimeout(ctx, limit+grace)
	defer cancel()
	selector := "^" + test.Name + "$"
	if test.Sub != "" {
		selector += "/" + test.Sub
	}
	start := time.Now()
	words := append([]string{binary, "-test.v", "-test.failfast", "-test.run=" + selector, "-test.timeout=" + limit.String()}, flags...)
	out, err := Command(ctx, filepath.Join(t.dir, test.Dir), words...)
	return out, time.Since(start), err
}

// compile returns the test binary of a package.
func (t *Trial) compile(ctx context.Context, pkg string) (binary string, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if binary := t.built[pkg]; binary != "" {
		return binary, nil
	}
	if t.dir == "" {
		if t.dir, err = os.MkdirTemp("", "workshop-"); err == nil {
			t.built, err = make(map[string]string), Write(t.dir, t.Files)
		}
		if err != nil {
			return "", compileError{err.Error()}
		}
	}
	folder := t.Binaries
	if folder == "" {
		folder = t.dir
	}
	binary = filepath.Join(folder, strings.ReplaceAll(pkg, "/", "-")+".test.exe")
	if t.Compiling != nil {
		defer t.Compiling()()
	}
	out, err := Go(ctx, t.dir, "test", "-c", "-vet=off", fmt.Sprint("-race=", t.Race), "-o", binary, "./"+pkg)
	if err != nil {
		return "", compileError{out}
	}
	t.built[pkg] = binary
	return binary, nil
}

// A compileError is what the go command said when it built nothing.
type compileError struct{ out string }

func (c compileError) Error() string { return c.out }

var (
	sourceFault  = regexp.MustCompile(`(?m)^\s*\S+\.go:\d+|found packages|import cycle`)
	machineFault = regexp.MustCompile(`(?m)\.go:\d+:\d+: (\S+@v\S+: |module lookup disabled)`)
)

// verdict tells a fault in the code from one in the machine, such as a module
// that cannot be downloaded.
func (c compileError) verdict() (Verdict, error) {
	if !sourceFault.MatchString(c.out) || machineFault.MatchString(c.out) {
		return Verdict{}, fmt.Errorf("the go command could not build the tests:\n%s", strings.TrimSpace(c.out))
	}
	lines := slices.DeleteFunc(strings.Split(strings.TrimSpace(c.out), "\n"), func(line string) bool {
		return strings.HasPrefix(line, "#") || strings.HasPrefix(line, "FAIL") || strings.HasPrefix(line, "go: downloading")
	})
	return Verdict{Outcome: CompileError, Details: brief(lines)}, nil
}
