package jobs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"example.com/looptolog/chapters/reactor"
)

// An ending is the part of a server that deals with stopping. It is the loop's.
type ending struct {
	stopping bool
	verdict  error // the consumer's, on how its close went

	wanted context.Context // for requests' writes to the log; ends at hangUp
	giveUp context.CancelFunc
}

// Stop refuses new work, lets the jobs and requests in hand finish, and has Run
// return within about the time given. A job that is cut short has not failed:
// it stays in the log, for the next server.
//
// Stop is safe from any goroutine, and may be called again with less time.
func (s *Server) Stop(within time.Duration) {
	s.loop.Post(func() {
		due := time.Now().Add(within)
		setDeadline := func() {
			deadline := s.loop.NewTimer("deadline")
			deadline.Start(max(time.Until(due), 0), 0, s.hangUp)
			deadline.Unref()
		}
		err := s.consumer.Close(within, func(err error) {
			s.verdict = err
			s.actors.Close()
			setDeadline()
		})
		if err != nil { // an earlier Stop has closed it
			setDeadline()
		}
		if !s.stopping {
			s.stopping = true
			s.drainRequests()
		}
	})
}

// drainRequests keeps the loop alive until the last handler has returned.
func (s *Server) drainRequests() {
	requests := s.loop.Begin("http requests")
	go func() {
		s.http.Shutdown(context.Background())
		s.loop.Post(requests.End)
	}()
}

// hangUp gives up on the requests that are left. Closing their conns would not
// be enough, since a conn goes on sending to a slow peer for a minute.
func (s *Server) hangUp() {
	s.network.HangUp()
	s.giveUp()
}

// finish waits for what does not live on the loop, once that has ended. The
// consumer's verdict costs only repeats, so any other error comes before it.
func (s *Server) finish() error {
	ctx, cancel := context.WithTimeout(context.Background(), s.config.Patience)
	defer cancel()
	err := errors.Join(s.workers.Stop(ctx), s.actors.Wait(ctx))
	if err != nil {
		err = fmt.Errorf("a job would not stop: %w", err)
	}
	return cmp.Or(errors.Join(err, s.closeLoop()), s.verdict)
}

// onlyRepeats reports whether Run's error is of a stop that was untidy, but lost
// nothing: it cut jobs short, or could not reach the log to commit or to leave.
func (s *Server) onlyRepeats(err error) bool {
	return err != nil && err == s.verdict
}

// closeLoop closes the handles that are left, and then the loop. A late Stop
// may post more work, so it goes round until the loop agrees.
func (s *Server) closeLoop() error {
	for {
		for _, h := range s.loop.Handles() {
			h.Close(nil)
		}
		s.loop.Run(reactor.NoWait)
		if err := s.network.Close(); !errors.Is(err, reactor.ErrBusy) {
			return err
		}
	}
}
