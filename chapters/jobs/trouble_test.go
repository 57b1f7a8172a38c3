package jobs

import (
	"context"
	"errors"
	"io/fs"
	"net"
	"os"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"example.com/looptolog/chapters/consumer"
)

// These are quick forms of what the soak test in cmd/jobd does for real.

func TestNoJobDiesOfAShortage(t *testing.T) {
	var mended atomic.Bool
	work := func(context.Context, Job) error {
		if mended.Load() {
			return nil
		}
		return excuse(&net.OpError{Op: "dial", Err: os.NewSyscallError("socket", syscall.EMFILE)})
	}
	r := start(t, Config{Kinds: map[string]Work{"test": work}, Attempts: 1})
	id := r.post("a", "")
	r.await(consumer.Failed, 3)
	r.want(503, "starting jobs", "GET /healthz", "")
	mended.Store(true)
	r.await(consumer.Handled, 1)
	r.wantState(id, StateDone)
	r.want(200, "true", "GET /healthz", "")
}

func TestACommandsOwnShortageIsItsOwnFailure(t *testing.T) {
	words := syscall.EMFILE.Error()
	err := Exec("echo "+words+"&& exit 1")(t.Context(), Job{})
	if err == nil || !strings.HasSuffix(err.Error(), words) || ourFault(err) {
		t.Errorf("the error is %v; want one that counts against the job", err)
	}
}

func TestASmallJobIsNoSignOfRoomOnTheDisk(t *testing.T) {
	var full atomic.Bool
	log := newMemory()
	log.before = func(context.Context) error {
		if full.Swap(false) {
			return &fs.PathError{Op: "write", Err: syscall.ENOSPC}
		}
		return nil
	}
	r := start(t, Config{Log: log})
	for _, payload := range []string{"large", ""} {
		full.Store(true)
		r.want(507, "", "POST /work?name=a", payload)
	}
	r.post("a", "")
	r.want(503, "storing jobs", "GET /healthz", "")
	r.post("a", "large")
	r.want(200, "true", "GET /healthz", "")
}

// A cramped file takes only so many more bytes.
type cramped struct {
	text string
	room int
}

func (c *cramped) Write(p []byte) (n int, err error) {
	if n = min(len(p), c.room); n < len(p) {
		err = syscall.ENOSPC
	}
	c.text, c.room = c.text+string(p[:n]), c.room-n
	return n, err
}

func TestLostMessagesAreReportedAndSpoilNoOthers(t *testing.T) {
	file := &cramped{room: 6}
	m := messageFile{Writer: file, health: new(health)}
	for _, line := range []string{"one\n", "two\n", "three\n"} {
		m.Write([]byte(line))
	}
	if problems := m.health.list(); len(problems) != 1 {
		t.Errorf("with messages being lost, the problems are %q", problems)
	}
	file.room = 100
	m.Write([]byte("four\n"))
	if problems := m.health.list(); problems != nil || file.text != "one\ntw\nfour\n" {
		t.Errorf("with room again, the problems are %q and the file has %q", problems, file.text)
	}
}

// A deserted log has lost its brokers: appends wait, and it cannot be left.
type deserted struct {
	*memory
	consumer.Source
}

func (l *deserted) Join(ctx context.Context) (_ consumer.Source, err error) {
	l.Source, err = l.memory.Join(ctx)
	return l, err
}

func (l *deserted) Leave(ctx context.Context) error {
	return errors.Join(l.Source.Leave(ctx), errors.New("no broker"))
}

func TestAStopDoesNotWaitForALogThatHasGone(t *testing.T) {
	log, waiting := &deserted{memory: newMemory()}, make(chan struct{})
	log.before = func(ctx context.Context) error { close(waiting); <-ctx.Done(); return ctx.Err() }
	r := start(t, Config{Log: log, Patience: time.Hour})
	dial(t, r.Addr().String(), "POST /work?name=a HTTP/1.1\r\nHost: localhost\r\n\r\n")
	<-waiting
	if err := r.stop(0); !r.onlyRepeats(err) {
		t.Errorf("Run returned %v; want an error that leaves the exit status 0", err)
	}
}
