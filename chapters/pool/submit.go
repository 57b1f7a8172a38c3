package pool

import "context"

// A task is what the queue holds.
type task struct {
	run func(context.Context) error
	job *Job // nil for a task of Go
}

// Go waits for a place and queues run, without allocating. If run fails or is
// cancelled, OnError is told. Go returns ErrClosed if the pool closes first.
func (p *Pool) Go(run func(context.Context) error) error {
	if run == nil {
		return ErrNoFunc
	}
	LockPatiently(&p.mu)
	defer p.mu.Unlock()
	for {
		_, err := p.machine.Offer(task{run: run})
		p.stir()
		if err != ErrFull {
			return err
		}
		p.room.wait()
	}
}

// A Task is some work, and what to do when it is over.
type Task struct {
	// Run does the work. Its context ends with the one that it was submitted
	// with, on Job.Cancel or Pool.Stop, and at the latest when Run returns.
	Run func(context.Context) error

	// Done, if not nil, is called exactly once for an accepted task, with
	// Run's result, a *PanicError or ErrCancelled. It runs on a goroutine of
	// the pool, after the task's place is freed, and must not block.
	Done func(error)

	Source, Destination uint32 // what the monitor will say, if it is stuck
}

// TrySubmit queues a task if there is a place, and otherwise returns ErrFull.
// It never waits. If ctx ends later, that cancels the job.
func (p *Pool) TrySubmit(ctx context.Context, t Task) (*Job, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.admit(ctx, t)
}

// Submit is TrySubmit that waits for a place, until ctx ends or the pool
// closes. Callers that are waiting are admitted in no particular order.
func (p *Pool) Submit(ctx context.Context, t Task) (*Job, error) {
	defer context.AfterFunc(ctx, p.wakeSubmitters)()
	p.mu.Lock()
	defer p.mu.Unlock()
	for {
		if job, err := p.admit(ctx, t); err != ErrFull {
			return job, err
		}
		p.room.wait()
	}
}

// wakeSubmitters has every waiting submitter look again.
func (p *Pool) wakeSubmitters() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.room.cond.Broadcast()
}
