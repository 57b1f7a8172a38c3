package naive_test

import (
	"os"
	"os/exec"
	"runtime/debug"
	"strings"
	"testing"

	"example.com/looptolog/chapters/consumer/naive"
	"example.com/looptolog/chapters/reactor"
	"example.com/looptolog/internal/expect"
)

func TestAThrottledCommitReportsWhatItNeverSent(t *testing.T) {
	for cure, want := range map[naive.Cure]int{naive.None: 1, naive.Deferred: 1, naive.Forced: 2} {
		client, loop := newClient()
		client.Cure = cure
		answers := 0
		for range 2 {
			client.Fetch(1)
			client.Commit(func() { answers++ })
			loop.Run(reactor.Default)
		}
		if answers != 2 || client.Stored != want {
			t.Errorf("cure %d: %d commits reported success and the broker has %d; want 2 and %d", cure, answers, client.Stored, want)
		}
	}
}

func TestThePipeKeepsOrderButHasNoBound(t *testing.T) {
	client, loop := newClient()
	pipe, next := naive.NewPipe(client), 0
	client.Fetch(5000)
	if pipe.Len() != 5000 {
		t.Errorf("the pipe holds %d messages; it should have taken all 5000", pipe.Len())
	}
	naive.Consume(pipe, client, func(offset int) {
		if offset != next {
			t.Fatalf("got message %d, want %d", offset, next)
		}
		next++
	})
	if loop.Run(reactor.Default); next != 5000 {
		t.Errorf("%d messages were handled, want 5000", next)
	}
}

// An overflow cannot be recovered from, so it happens in a child process.
func TestABacklogOverflowsTheStack(t *testing.T) {
	if os.Getenv("NAIVE_OVERFLOW") != "" {
		debug.SetMaxStack(1 << 20)
		client, loop := newClient()
		naive.Consume(naive.NewPipe(client), client, func(int) {})
		client.Fetch(100_000)
		loop.Run(reactor.Default)
		return
	}
	expect.Sweep(t)
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "NAIVE_OVERFLOW=1", "GOTRACEBACK=none")
	if out, err := child.CombinedOutput(); err == nil || !strings.Contains(string(out), "stack overflow") {
		t.Errorf("the child should have died of a stack overflow; it ended with %v and said:\n%s", err, out)
	}
}
