package actors

import (
	"fmt"

	"example.com/looptolog/chapters/monitor"
	"example.com/looptolog/chapters/pool"
)

// A Worker handles one message at a time. Only its own goroutine changes it.
// Others read left, serving and watch, so those change under the system's lock.
type Worker struct {
	sys     *System
	index   int
	weight  int
	held    *Service        // or nil
	left    int             // messages of held's still to come in this turn
	serving *call           // the request that a crash would fail, if any
	watch   *monitor.Worker // nil if the worker is stepped by hand
}

// serve is a worker's goroutine. If an actor's code crashes, the goroutine
// ends and another takes its place.
func (w *Worker) serve() {
	sys := w.sys
	watch := sys.config.Monitor.Watch(sys.open, fmt.Sprint("actors ", w.index))
	defer func() {
		watch.Close()
		if sys.over.Err() == nil {
			sys.crew.Go(w.serve)
		}
	}()
	sys.mu.Lock()
	w.watch = watch
	sys.unlock(nil)
	guard(func() {
		for w.step(true) {
		}
	}, w.crashed)
}

// step handles a message, or buries a service that has ended. If there is
// nothing to do it reports false, or if asked sleeps until there is.
func (w *Worker) step(wait bool) bool {
	sys := w.sys
	pool.LockPatiently(&sys.mu)
	w.serving = nil
	s := sys.next(w)
	for ; s == nil; s = sys.next(w) {
		if !wait || !sys.sleep() {
			sys.unlock(nil)
			return false
		}
		sys.rouse()
	}
	msg, ok := s.mail.Pop()
	overload := s.took(sys.config.Overload)
	if !ok { // it has ended, and is never put back
		w.held, w.left, s.worker = nil, 0, nil
	}
	w.serving = msg.takeRequest()
	w.watch.Begin(uint32(msg.Source), uint32(s.address))
	sys.unlock(nil)

	if overload > 0 {
		s.warn(ErrOverload, overload, "waiting")
	}
	switch {
	case !ok:
		s.bury()
	case msg.answer:
		msg.call.then(msg.call.reply, msg.call.err)
	default:
		s.actor.Handle(s, msg)
	}
	w.watch.End()
	return true
}

// crashed reports a handler that did not return, to the operator and to
// whoever is waiting for its reply.
func (w *Worker) crashed(err error) {
	if w.held == nil { // a burial, whose Release has a guard of its own
		return
	}
	w.held.crashed(err)
	if w.serving != nil {
		w.sys.fail(w.serving, err)
	}
}
