package main

import (
	"fmt"
	"time"
)

// A series is some steps, which are timed up to the first that fails.
type series struct {
	got readings
	err error
}

// time does a step n times, and records the mean in some unit.
func (w *series) time(work string, unit time.Duration, n int, step func() error) {
	began := time.Now()
	for i := 0; i < n && w.err == nil; i++ {
		if err := step(); err != nil {
			w.err = fmt.Errorf("%s: %w", work, err)
		}
	}
	w.got[work] = float64(time.Since(began)) / float64(unit) / float64(n)
}

// do does a step that is not timed.
func (w *series) do(step func() error) {
	if w.err == nil {
		w.err = step()
	}
}
