// Package workshop is the command that hands out exercises and checks answers.
package workshop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"

	"example.com/looptolog/internal/exercise"
	"example.com/looptolog/internal/home"
	"example.com/looptolog/workshop/plan"
	"example.com/looptolog/workshop/space"
)

// A usageError is a mistake on the command line.
type usageError struct{ error }

// errReported ends a command that has already said what is wrong.
var errReported = errors.New("see above")

// A session is one run of the command.
type session struct {
	book    *exercise.Book
	faults  error     // in the exercises that could not be read
	plan    plan.Plan // the chosen one, if any
	root    string    // the checkout, or "" for the built-in book
	here    string    // the folder that the user is in
	shelf   string    // the folder that holds the workspaces
	inside  string    // the id of the workspace that the user is in, if any
	program string    // what the user types to run this command
	out     io.Writer
}

// Main is the whole command, run in a folder. It returns the exit status.
func Main(ctx context.Context, builtIn fs.FS, dir string, args []string, stdout, stderr io.Writer) int {
	help, c, words, err := parse(args)
	if help != "" {
		fmt.Fprintln(stdout, help)
	} else if err == nil {
		err = dispatch(ctx, builtIn, dir, c, words, stdout, stderr)
	}
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		return 130
	case !errors.Is(err, errReported):
		fmt.Fprintln(stderr, err)
	}
	if errors.As(err, new(usageError)) {
		return 2
	}
	return 1
}

// dispatch finds the book and the workspaces, and runs a command.
func dispatch(ctx context.Context, builtIn fs.FS, dir string, c command, words []string, stdout, stderr io.Writer) error {
	here, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	book, err := home.Open("", here, builtIn)
	if err != nil {
		return err
	}
	defer book.Close()

	s := &session{root: book.Root, here: here, program: program(book.Root, here), out: stdout}
	s.shelf, s.inside = space.Locate(here)
	s.shelf = cmp.Or(s.shelf, filepath.Join(cmp.Or(book.Root, here), "workspace"))
	anchored, err := home.Anchor(book.FS, book.Root)
	if err != nil {
		return err
	}
	if err := s.read(anchored); err != nil {
		return err
	}
	if s.faults != nil && c.name != "verify" {
		fmt.Fprintf(stderr, "Some exercises cannot be read:\n%v\n\n", s.faults)
	}
	// A broken plan stops only the commands that have to follow it.
	if err := s.followPlan(); err != nil && slices.Contains([]string{"", "list", "watch"}, c.name) {
		return err
	}
	return c.do(s, ctx, words)
}

// read reads the exercises. It fails only if the book has no contents.
func (s *session) read(book fs.FS) error {
	loaded, faults := exercise.Load(book)
	if loaded == nil {
		return faults
	}
	s.book, s.faults = loaded, faults
	return nil
}

// onExercise makes an action that takes an id, which a workspace can supply.
func onExercise(run func(*session, context.Context, *exercise.Exercise) error) action {
	return func(s *session, ctx context.Context, args []string) error {
		if len(args) == 0 && s.inside != "" {
			args = []string{s.inside}
		}
		if len(args) == 0 || args[0] == "" {
			return usageError{fmt.Errorf("name one exercise; %q shows their ids", s.program+" list")}
		}
		e, err := s.book.Find(filepath.Base(args[0])) // so workspace/ID will do
		if err != nil {
			return usageError{fmt.Errorf("%w\nFor all of them: %s list", err, s.program)}
		}
		return run(s, ctx, e)
	}
}

// sayf prints a line.
func (s *session) sayf(format string, args ...any) { fmt.Fprintf(s.out, format+"\n", args...) }

// path returns a file's name from where the user is, for a terminal to link.
func (s *session) path(parts ...string) string {
	name := filepath.Join(parts...)
	if relative, err := filepath.Rel(s.here, name); err == nil {
		return relative
	}
	return name
}

// cached returns where to keep something that can be compiled again.
func (s *session) cached(name string) string { return filepath.Join(s.shelf, ".cache", name) }
