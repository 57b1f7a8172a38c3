package pool

import "sync"

// A lobby is where goroutines of one kind wait. Callers hold the pool's lock.
type lobby struct {
	cond   sync.Cond
	inside int  // goroutines in wait
	called bool // one of them has been woken, and has yet to look
}

// wait releases the lock, sleeps until woken, and takes the lock again.
func (l *lobby) wait() {
	l.inside++
	l.cond.Wait()
	l.inside--
	l.called = false
}

// call wakes one goroutine, unless one is already on its way.
func (l *lobby) call() {
	if l.inside > 0 && !l.called {
		l.called = true
		l.cond.Signal()
	}
}

// stir wakes whoever could now make progress. It must follow every change to
// the machine, and be called by all who leave a lobby. The lock is held.
func (p *Pool) stir() {
	if p.machine.counts.Queued > 0 {
		p.work.call()
	}
	if !p.machine.full() {
		p.room.call()
	}
}
