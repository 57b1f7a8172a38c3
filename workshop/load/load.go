// Package load gives a jobd some work, and sees that all of it is done.
package load

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

// Each name is one client, which sends its share of the jobs one after another.
const (
	Names = 20
	Jobs  = 2000
)

const (
	// patience is how long to go on while no job is committed.
	patience = 2 * time.Minute
	// rest comes between two questions about one job.
	rest = 150 * time.Millisecond
)

// ErrAway means that a request got no answer.
var ErrAway = errors.New("jobd does not answer")

// A job is what jobd says of one.
type job struct {
	ID, State string
	Committed bool
}

// A load is the clients of one jobd.
type load struct {
	transport http.RoundTripper // which, unlike a Client, follows no redirect
	address   string
	gone      func()
	committed atomic.Int32
	stalled   *time.Timer
}

// Run sends the jobs, and waits until each is committed. Once they are sent it
// outlasts a restart of jobd, and calls gone the first time that jobd is away.
func Run(ctx context.Context, transport http.RoundTripper, address string, gone func()) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	l := &load{transport: transport, address: address, gone: sync.OnceFunc(gone)}
	l.stalled = time.AfterFunc(patience, func() {
		fail(fmt.Errorf("%d of %d jobs were committed, and then none for %v", l.committed.Load(), Jobs, patience))
	})
	defer l.stalled.Stop()
	var clients sync.WaitGroup
	for n := range Names {
		clients.Go(func() {
			if err := l.work(ctx, fmt.Sprint("load-", n)); err != nil {
				fail(err)
			}
		})
	}
	clients.Wait()
	return context.Cause(ctx)
}

// work submits the jobs of a name, and waits for each.
func (l *load) work(ctx context.Context, name string) error {
	var ids []string
	for range Jobs / Names {
		j, err := l.ask(ctx, http.MethodPost, "/work?delay=50ms&name="+name)
		if err != nil {
			return err
		}
		ids = append(ids, j.ID)
	}
	for _, id := range ids {
		if err := l.await(ctx, id); err != nil {
			return err
		}
		l.committed.Add(1)
		l.stalled.Reset(patience)
	}
	return nil
}

// await asks about a job until it is committed.
func (l *load) await(ctx context.Context, id string) error {
	for ; ; time.Sleep(rest) {
		switch j, err := l.ask(ctx, http.MethodGet, "/work/"+id); {
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(err, ErrAway):
			l.gone()
		case j.State == "dead":
			return fmt.Errorf("jobd gave up on the job %q", id)
		case err != nil || j.Committed:
			return err
		}
	}
}

// ask makes one request about a job.
func (l *load) ask(ctx context.Context, method, path string) (j job, err error) {
	request, err := http.NewRequestWithContext(ctx, method, l.address+path, nil)
	if err != nil {
		return j, err
	}
	var body []byte
	response, err := l.transport.RoundTrip(request)
	if err == nil {
		defer response.Body.Close()
		body, err = io.ReadAll(io.LimitReader(response.Body, 4<<10))
	}
	if err != nil {
		return j, fmt.Errorf("%w: %w", ErrAway, err)
	}
	if response.StatusCode/100 != 2 || json.Unmarshal(body, &j) != nil || j.ID == "" {
		return j, fmt.Errorf("%s %s gave no job, but %d: %.200q", method, path, response.StatusCode, body)
	}
	return j, nil
}
