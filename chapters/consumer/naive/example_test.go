package naive_test

import (
	"fmt"
	"runtime"
	"strings"

	"example.com/looptolog/chapters/consumer/naive"
	"example.com/looptolog/chapters/reactor"
)

// newClient returns a client on a loop that runs in virtual time.
func newClient() (*naive.Client, *reactor.Loop) {
	clock := new(reactor.Virtual)
	loop := reactor.New(clock, clock)
	return naive.NewClient(loop), loop
}

// depth counts the frames on the stack that belong to package naive.
func depth() (n int) {
	callers := make([]uintptr, 1<<16)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	for more := true; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); strings.HasSuffix(frame.File, "/naive.go") {
			n++
		}
	}
	return n
}

func Example_lost() {
	client, loop := newClient()
	naive.Consume(client, client, func(offset int) {
		fmt.Println("handled", offset)
	})
	client.Fetch(5)
	loop.Run(reactor.Default)
	fmt.Println("stored", client.Stored)
	// Output:
	// handled 0
	// stored 5
}

func Example_cures() {
	const n = 10_000
	for cure, name := range []string{"none", "deferred", "forced"} {
		client, loop := newClient()
		client.Cure = naive.Cure(cure)
		var frames, stored int
		naive.Consume(naive.NewPipe(client), client, func(offset int) {
			switch offset {
			case 1:
				stored = client.Stored
			case n - 1:
				frames = depth()
			}
		})
		client.Fetch(n)
		loop.Run(reactor.Default)
		fmt.Printf("%-8s %5d frames, %5d commits in %3v, stored %d after one\n",
			name, frames, client.Sent, loop.Now(), stored)
	}
	// Output:
	// none     49995 frames,     1 commits in 1ms, stored 10000 after one
	// deferred     4 frames,     1 commits in 1ms, stored 10000 after one
	// forced       5 frames, 10000 commits in 10s, stored 10000 after one
}
