package jobs

import (
	"context"
	"io"
	"net/netip"
	"strings"
	"testing"

	"example.com/looptolog/chapters/consumer"
)

var anyPort = netip.MustParseAddrPort("127.0.0.1:0")

// tell sends some lines to the console, and checks what it says.
func (r *rig) tell(lines string, want ...string) string {
	r.t.Helper()
	said := string(must(io.ReadAll(dial(r.t, r.ConsoleAddr().String(), lines+"\r\nquit\r\n"))))
	for _, words := range want {
		if !strings.Contains(said, words) {
			r.t.Errorf("to %.40q the console said %q; want %q", lines, said, words)
		}
	}
	return said
}

func TestConsole(t *testing.T) {
	if start(t, Config{}).ConsoleAddr().IsValid() {
		t.Error("there is a console that nobody asked for")
	}
	r := start(t, Config{Console: anyPort})
	r.tell("help", "list", "stat", "kill", "signal", "holders", "\nok\n")
	r.tell("\nlist\nstat", ":00000001 sleep", "ok\nlog mem\nbacklog 0")
	r.tell("stat :00000001", "sleep")
	r.tell("holders", "listener http", "request consumer")
	r.tell("kill nobody", "error: there is no actor")
	r.tell("kill", "error:", "try help")
	r.tell("signal sleep 9", "error: the only signal")
	r.tell("\x1b[2J", `\x1b[2J`)
	r.tell(strings.Repeat("x", 100_000)+"\nkill sleep", "may have 1024 bytes")
	r.tell("list"+strings.Repeat(" ", maxLine-4), "ok\n")
	r.tell("list"+strings.Repeat(" ", maxLine-3), "may have 1024 bytes")
	r.tell("POST / HTTP/1.1\r\nHost: localhost\r\n\r\nkill sleep", "does not speak HTTP")
	r.tell("list", ":00000001 sleep") // so neither kill was obeyed

	dial(t, r.ConsoleAddr().String(), "help\n").Read(make([]byte, 1))
	if err := r.stop(ages); err != nil {
		t.Errorf("with an operator connected, Run returned %v", err)
	}
}

func TestSignalFailsTheRunningJobs(t *testing.T) {
	r := start(t, Config{Console: anyPort, Kinds: obedient(nil), Attempts: 1})
	id := r.post("a", "hold")
	r.await(Running, 1)
	r.tell("signal test", "ok")
	r.await(consumer.Buried, 1)
	r.want(200, "interrupted", "GET /work/"+id, "")
}

func TestKillLosesNoJobAndOverlapsNone(t *testing.T) {
	cancelled, gate, first := make(chan struct{}), make(chan struct{}), true
	slowToDie := func(ctx context.Context, _ Job) error {
		if first {
			first = false
			<-ctx.Done()
			close(cancelled)
			<-gate
		}
		return ctx.Err()
	}
	r := start(t, Config{Console: anyPort, Kinds: map[string]Work{"test": slowToDie}, Attempts: 1})
	id := r.post("a", "")
	r.await(Running, 1)
	r.tell("kill test\nlist", ":00000003 test")
	<-cancelled
	r.wantState(id, StateRunning) // though its call has ended
	r.want(200, "jobd_attempts_failed_total 0", "GET /metrics", "")
	close(gate)
	r.await(consumer.Handled, 1)
	r.wantState(id, StateDone)
}

func TestAKillUsesUpNoAttempt(t *testing.T) {
	runs := 0
	work := func(ctx context.Context, _ Job) error {
		if runs++; runs <= 2 {
			<-ctx.Done()
		}
		return io.EOF
	}
	r := start(t, Config{Console: anyPort, Kinds: map[string]Work{"test": work}, Attempts: 3})
	r.post("a", "")
	for n := range 2 {
		r.await(Running, n+1)
		r.tell("kill test", "ok")
	}
	if r.await(consumer.Buried, 1); runs != 5 {
		t.Errorf("the job was buried after %d runs; want 2 that were killed, and 3 that failed", runs)
	}
}
