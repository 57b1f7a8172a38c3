package judge

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"example.com/looptolog/internal/diag"
	"example.com/looptolog/internal/exercise"
	"example.com/looptolog/internal/textfile"
)

// recorder is a program that prints a scenario's plain trace, and last any
// error that cut the play short.
const recorder = `package main

import (
	"fmt"
	"os"

	lab %q
	%q
)

func main() {
	script, err := scenario.ReadScript("script", must(os.Open(%q)))
	trace, err := lab.Play(must(script, err))
	fmt.Print(trace.Plain())
	if err != nil {
		fmt.Println(err)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
`

// RecordBug plays an exercise's scenario with its bug put back, and returns the
// trace, which must differ from the right one.
func RecordBug(ctx context.Context, book fs.FS, e *exercise.Exercise) (string, error) {
	starter, err := e.Starter()
	if err != nil {
		return "", err
	}
	a, lab := newAssembly(book, e, starter), path.Join("chapters", e.Chapter, "lab")
	a.take(lab)
	a.copy(e.Script())
	a.Files["recorder/main.go"] = fmt.Appendf(nil, recorder, a.Path+"/"+lab, a.Path+"/internal/scenario", e.Script())
	if err := a.problems.Err(); err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp("", "workshop-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	if err := Write(dir, a.Files); err != nil {
		return "", err
	}
	here, binary := diag.Pos{File: e.Dir}, filepath.Join(dir, "recorder.exe")
	if out, err := Go(ctx, dir, "build", "-o", binary, "./recorder"); err != nil {
		return "", diag.Errorf(here, "the chapter's lab must compile with the bug: %v\n%s", err, out)
	}
	ctx, cancel := context.WithTimeout(ctx, longLimit)
	defer cancel()
	trace, err := Command(ctx, dir, binary)
	if err != nil {
		return "", diag.Errorf(here, "the scenario %s must play to an end with the bug: %v\n%.2000s", e.Scenario, err, trace)
	}
	right, err := readTrace(book, e.RightTrace())
	if err == nil && trace == right {
		err = diag.Errorf(here, "the bug does not change the trace of the scenario %s", e.Scenario)
	}
	return trace, err
}

// checkBug proves that the recorded trace is what the bug does today.
func checkBug(ctx context.Context, book fs.FS, e *exercise.Exercise) error {
	trace, err := RecordBug(ctx, book, e)
	if err != nil {
		return err
	}
	if recorded, err := readTrace(book, e.BugTrace()); err != nil || recorded != trace {
		return diag.Errorf(diag.Pos{File: e.BugTrace()}, "this is not the trace that the bug gives; record it with \"workshop verify -record %s\"", e.ID)
	}
	return nil
}

// readTrace reads a trace of the book, however it was saved.
func readTrace(book fs.FS, name string) (string, error) {
	f, err := book.Open(name)
	if err != nil {
		return "", err
	}
	defer f.Close()
	text, err := textfile.Read(name, f)
	return string(text), err
}
