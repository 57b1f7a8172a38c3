package workshop

import (
	"cmp"
	"context"
	"errors"
	"time"

	"example.com/looptolog/internal/exercise"
	"example.com/looptolog/internal/watch"
	"example.com/looptolog/workshop/space"
)

// pollEvery is how often watch reads the student's code.
const pollEvery = 150 * time.Millisecond

// watch checks at every save, and starts the next exercise when one is solved.
func (s *session) watch(ctx context.Context, args []string) error {
	if len(args) > 0 {
		return onExercise((*session).watchFrom)(s, ctx, args)
	}
	return s.watchFrom(ctx, s.current())
}

// watchFrom watches one exercise after another.
func (s *session) watchFrom(ctx context.Context, e *exercise.Exercise) error {
	for ; e != nil; e = s.next() {
		if err := s.start(ctx, e); err != nil {
			return err
		}
		for s.sayf(""); ; s.sayf("\n-- %s, %s", e.ID, time.Now().Format(time.TimeOnly)) {
			checked := s.snapshot(e)
			err := s.checkAfresh(ctx, e.ID)
			if err == nil {
				break
			}
			if !errors.Is(err, errReported) && ctx.Err() == nil {
				s.sayf("%v", err)
			}
			s.sayf("Waiting for you to save. Ctrl+C stops.")
			if !watch.Await(ctx, pollEvery, checked, func() string { return s.snapshot(e) }) {
				return nil
			}
		}
		s.sayf("")
	}
	s.sayf("There are no more exercises to do.")
	return nil
}

// checkAfresh reads the book and the plan again, as a new command would, since
// either may have changed in the hours that a watch lasts.
func (s *session) checkAfresh(ctx context.Context, id string) error {
	if err := cmp.Or(s.read(s.book.FS), s.followPlan()); err != nil {
		return err
	}
	return onExercise((*session).check)(s, ctx, []string{id})
}

// snapshot returns something that changes whenever the student's code does.
func (s *session) snapshot(e *exercise.Exercise) string {
	w, err := s.open(e)
	if err != nil {
		return err.Error()
	}
	work, err := w.Work()
	if err != nil {
		return err.Error()
	}
	return space.Digest(work)
}
