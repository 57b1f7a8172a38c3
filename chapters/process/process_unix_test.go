//go:build unix

package process_test

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"example.com/looptolog/chapters/process"
	"example.com/looptolog/chapters/reactor"
)

// raise sends this process a signal, and waits for the runtime to pass it on.
func raise(sig syscall.Signal) {
	seen := make(chan os.Signal, 1)
	signal.Notify(seen, sig)
	defer signal.Stop(seen)
	check(syscall.Kill(os.Getpid(), sig))
	<-seen
}

func TestEveryWatcherOnEveryLoopIsTold(t *testing.T) {
	loops, calls := []*reactor.Loop{newLoop(), newLoop()}, 0
	for i := range 4 {
		s := process.NewSignal(loops[i%2], "s")
		s.Start(syscall.SIGUSR1, func() { calls++; s.Close(nil) })
	}
	raise(syscall.SIGUSR1)
	for _, loop := range loops {
		loop.Run(reactor.Default)
		check(loop.Close())
	}
	if calls != 4 {
		t.Errorf("%d of 4 watchers were called", calls)
	}
}

func TestStartingAgainKeepsASignalOnItsWay(t *testing.T) {
	loop, called := newLoop(), ""
	s := process.NewSignal(loop, "s")
	s.Start(syscall.SIGUSR1, func() { called += "old"; s.Stop() })
	raise(syscall.SIGUSR1)
	s.Start(syscall.SIGUSR1, func() { called += "new"; s.Stop() })
	if loop.Run(reactor.Default); called != "new" {
		t.Errorf("called %q, want only the new callback", called)
	}
}

func TestStoppingDropsASignalOnItsWay(t *testing.T) {
	loop := newLoop()
	s := process.NewSignal(loop, "s")
	stale := func() { t.Error("a signal from before Stop was delivered") }
	s.Start(syscall.SIGUSR1, stale)
	raise(syscall.SIGUSR1)
	s.Stop()
	s.Start(syscall.SIGUSR1, stale)
	loop.Run(reactor.NoWait)
	s.Stop()
}

func TestASignalDuringTheCallbackEarnsAnother(t *testing.T) {
	loop, calls := newLoop(), 0
	s := process.NewSignal(loop, "s")
	s.Start(syscall.SIGUSR1, func() {
		if calls++; calls == 3 {
			s.Stop()
		} else {
			raise(syscall.SIGUSR1)
		}
	})
	raise(syscall.SIGUSR1)
	if loop.Run(reactor.Default); calls != 3 {
		t.Errorf("%d calls, want 3", calls)
	}
}

func TestSignalsDoNotPileUpOnABusyLoop(t *testing.T) {
	loop, posts := newLoop(), 0
	loop.OnCall(func() { posts++ })
	s := process.NewSignal(loop, "s")
	s.Start(syscall.SIGUSR1, func() {})
	for range 50 {
		raise(syscall.SIGUSR1)
	}
	s.Stop()
	if loop.Run(reactor.Default); posts != 1 {
		t.Errorf("50 signals left %d posts on the loop, want 1", posts)
	}
}

func TestBeginDoesNotCountAsASignal(t *testing.T) {
	for range 20 { // since Close may be seen before the signal is
		beginThenSignal(t)
	}
}

func beginThenSignal(t *testing.T) {
	loop, drains := newLoop(), 0
	serving := loop.Begin("serving")
	s := process.OnShutdown(loop, time.Hour, func() { drains++; serving.End() })
	s.Begin()
	s.Begin()
	loop.Run(reactor.Default)
	raise(syscall.SIGTERM) // taken for the second, it would end the tests
	s.Close()
	s.Close()
	if loop.Run(reactor.Default); drains != 1 {
		t.Errorf("drained %d times, want once", drains)
	}
}

func TestRotationLosesAndTearsNoLine(t *testing.T) {
	const writers, rotations = 4, 30
	path, padding := tempPath(t, "log"), strings.Repeat("x", 5000)
	log := must(process.OpenLog(path))
	wrote := make(chan struct{})
	var all sync.WaitGroup
	for w := range writers {
		all.Go(func() {
			for n := range rotations {
				fmt.Fprintln(log, w, n, padding)
				wrote <- struct{}{}
			}
		})
	}
	for i := range rotations {
		for range writers {
			<-wrote
		}
		check(os.Rename(path, fmt.Sprint(path, i)))
		check(log.Reopen())
	}
	all.Wait()
	check(log.Close())
	var next [writers]int
	for i := range rotations {
		for line := range strings.Lines(contents(fmt.Sprint(path, i))) {
			w := int(line[0]-'0') % writers
			if line != fmt.Sprintln(w, next[w], padding) {
				t.Fatalf("file %d has %.20q, want writer %d's line %d, whole", i, line, w, next[w])
			}
			next[w]++
		}
	}
	if next != [...]int{rotations, rotations, rotations, rotations} {
		t.Errorf("found %v lines, want %d of each writer's", next, rotations)
	}
}

func TestCloseLeavesASuccessorsPIDFile(t *testing.T) {
	path := tempPath(t, "pid")
	first := must(process.LockPID(path))
	check(os.Remove(path))
	defer must(process.LockPID(path)).Close()
	if first.Close(); contents(path) == "" {
		t.Error("Close removed a file that was no longer its own")
	}
}

func TestACommandGetsItsInputAsText(t *testing.T) {
	var out, errs strings.Builder
	const name = `$(echo no); "a" 'b'`
	err := process.Command{
		Line:  `cat; printf %s "$NAME" >&2; wait`,
		Env:   []string{"NAME=" + name},
		Stdin: strings.NewReader("a\x00b"), Stdout: &out, Stderr: &errs,
	}.Run(t.Context())
	if err != nil || out.String() != "a\x00b" || errs.String() != name {
		t.Errorf("Run = %v, with output %q and %q", err, &out, &errs)
	}
}

func TestNothingOutlivesRun(t *testing.T) {
	tooLong := errors.New("too long")
	for line, want := range map[string]error{
		`trap '' TERM; (sleep 100 & echo; sleep 100) | cat`: tooLong,
		`sleep 100 & echo`: nil,
	} {
		r, w, err := os.Pipe()
		check(err)
		defer r.Close()
		ctx, cancel := context.WithCancelCause(t.Context())
		defer cancel(nil)
		result := make(chan error, 1)
		go func() {
			defer w.Close()
			result <- process.Command{Line: line, Stdout: w}.Run(ctx)
		}()
		r.SetReadDeadline(time.Now().Add(patience))
		must(bufio.NewReader(r).ReadString('\n'))
		if want != nil {
			cancel(want)
		}
		// The pipe ends only when every process that has it is dead.
		if _, err := io.ReadAll(r); err != nil {
			t.Errorf("%s: something survived: %v", line, err)
		}
		if err := <-result; !errors.Is(err, want) {
			t.Errorf("%s: Run = %v, want %v", line, err, want)
		}
	}
}

func TestAStragglerDoesNotHoldUpRun(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	var out strings.Builder
	err := process.Command{Line: "sleep 100 & echo hi", Stdout: &out}.Run(ctx)
	if err != nil || ctx.Err() != nil || out.String() != "hi\n" {
		t.Errorf("Run = %v with output %q, and the context says %v", err, &out, ctx.Err())
	}
}

// The writer is still busy with its first byte well after the shell has gone.
func TestASlowWriterLosesNothing(t *testing.T) {
	t.Parallel()
	gate := fifo(t)
	var out bytes.Buffer
	slow := writerFunc(func(p []byte) {
		if out.Len() == 0 {
			check(os.WriteFile(gate, []byte("last words"), 0))
			time.Sleep(1500 * time.Millisecond)
		}
		out.Write(p)
	})
	err := process.Command{Line: "echo; cat '" + gate + "'", Stdout: slow}.Run(t.Context())
	if err != nil || out.String() != "\nlast words" {
		t.Errorf("Run = %v, and delivered %q; want the last words too", err, &out)
	}
}

func TestACommandNeedNotReadItsInput(t *testing.T) {
	t.Parallel()
	for _, line := range []string{"true", "head -c 1", "exec 3<&0; sleep 100 <&3 &"} {
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		defer cancel()
		input := bytes.NewReader(make([]byte, 2<<20))
		if err := (process.Command{Line: line, Stdin: input}).Run(ctx); err != nil || ctx.Err() != nil {
			t.Errorf("%s: Run = %v, and the context says %v", line, err, ctx.Err())
		}
	}
}

// The job is a copy of this test, which starts a sleep in a group of its own.
func TestAnEscapedProcessDoesNotHoldUpRun(t *testing.T) {
	if os.Getenv("PROCESS_TEST_DAEMON") != "" {
		sleep := exec.Command("sleep", "100")
		sleep.Stdout, sleep.SysProcAttr = os.Stdout, &syscall.SysProcAttr{Setpgid: true}
		check(sleep.Start())
		fmt.Println(sleep.Process.Pid)
		return
	}
	t.Parallel()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	var out strings.Builder
	err := process.Command{
		Line:   `"$SELF" -test.run=` + t.Name(),
		Env:    []string{"PROCESS_TEST_DAEMON=1", "SELF=" + must(os.Executable())},
		Stdout: &out,
	}.Run(ctx)
	if err != nil || ctx.Err() != nil {
		t.Fatalf("Run = %v with output %q, and the context says %v", err, &out, ctx.Err())
	}
	pid, _, _ := strings.Cut(out.String(), "\n")
	check(syscall.Kill(must(strconv.Atoi(pid)), syscall.SIGKILL))
}

func TestOneWriterGetsBothOutputsInOrder(t *testing.T) {
	var out strings.Builder
	const line = "for i in 1 2 3; do echo out; echo err >&2; done"
	err := process.Command{Line: line, Stdout: &out, Stderr: &out}.Run(t.Context())
	if err != nil || out.String() != strings.Repeat("out\nerr\n", 3) {
		t.Errorf("Run = %v, with output %q", err, &out)
	}
}

func TestAFailingWriterIsReported(t *testing.T) {
	r, w := io.Pipe()
	full := errors.New("the disk is full")
	r.CloseWithError(full)
	if err := (process.Command{Line: "echo", Stdout: w}).Run(t.Context()); !errors.Is(err, full) {
		t.Errorf("Run = %v, want the writer's error", err)
	}
}
