package workshop

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"example.com/looptolog/internal/diag"
	"example.com/looptolog/internal/exercise"
	"example.com/looptolog/workshop/judge"
)

// verify proves the exercises with some ids or in some chapters, or else all.
// After a failure it starts no more. With -record, it records their bugs instead.
func (s *session) verify(ctx context.Context, names []string) error {
	if s.faults != nil {
		return s.faults
	}
	recording := slices.Contains(names, "-record")
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "-record" })
	var known []string
	for _, e := range s.book.Exercises {
		known = append(known, e.ID, e.Chapter)
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return usageError{fmt.Errorf("there is no exercise or chapter %q%s", name, diag.Hint(name, slices.Values(known)))}
		}
	}
	queue := make(chan *exercise.Exercise, len(s.book.Exercises))
	for _, e := range s.book.Exercises {
		if len(names) > 0 && !slices.Contains(names, e.ID) && !slices.Contains(names, e.Chapter) {
			continue
		}
		if recording {
			if err := s.recordBug(ctx, e); err != nil {
				return err
			}
		} else if e.RunsOn(runtime.GOOS) {
			queue <- e
		} else {
			fmt.Fprintf(s.out, "skip  %s does not run on %s\n", e.ID, runtime.GOOS)
		}
	}
	close(queue)

	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var workers sync.WaitGroup
	var printing sync.Mutex
	for range runtime.GOMAXPROCS(0) + 1 { // one more, as a hang uses no core
		workers.Go(func() {
			for e := range queue {
				start := time.Now()
				failures, err := judge.Verify(ctx, s.book.FS, e)
				if err != nil {
					stop(err)
					return
				}
				printing.Lock()
				fmt.Fprintf(s.out, "ok    %s %.1fs (%s)\n", e.ID, time.Since(start).Seconds(), failures)
				printing.Unlock()
			}
		})
	}
	workers.Wait()
	return context.Cause(ctx)
}

// recordBug writes the trace of an exercise's bug, if a scenario shows it.
func (s *session) recordBug(ctx context.Context, e *exercise.Exercise) error {
	if s.root == "" {
		return errors.New("the built-in book cannot be written to; record in a checkout")
	}
	if !e.ShowsBug() {
		return nil
	}
	trace, err := judge.RecordBug(ctx, s.book.FS, e)
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(s.root, e.BugTrace()), []byte(trace), 0o666); err != nil {
		return err
	}
	s.sayf("wrote %s", s.path(s.root, e.BugTrace()))
	return nil
}
