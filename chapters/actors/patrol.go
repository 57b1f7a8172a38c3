package actors

import (
	"context"
	"fmt"
	"time"

	"example.com/looptolog/chapters/monitor"
)

// patrol steps our own monitor, until the system is over. A worker that is
// asleep cannot be stuck, so while they all are it sets no timer.
func (sys *System) patrol() {
	m, began := sys.config.Monitor, time.Now()
	for await(sys.over, time.After(m.Nap())) {
		for _, r := range m.Step(time.Since(began)) {
			sys.report(r)
		}
		if sys.allAsleep() {
			await(sys.over, sys.astir)
		}
	}
}

// await waits to receive from a channel, and reports false if ctx ends first.
func await[T any](ctx context.Context, c <-chan T) bool {
	select {
	case <-c:
		return true
	case <-ctx.Done():
		return false
	}
}

// allAsleep reports whether every worker is waiting to be woken.
func (sys *System) allAsleep() bool {
	sys.mu.Lock()
	defer sys.unlock(nil)
	return sys.sleepers.count == len(sys.config.Weights)
}

// rouse ends the patrol's rest or, if it is not resting, its next one.
func (sys *System) rouse() {
	select {
	case sys.astir <- struct{}{}:
	default:
	}
}

// report turns what our own monitor finds into a warning.
func (sys *System) report(r monitor.Report) {
	if r.Kind != monitor.Recovered {
		err := fmt.Errorf("%w: %v", ErrStuck, r)
		sys.config.Warn(Warning{Address(r.Destination), err, r.Stack})
	}
}
