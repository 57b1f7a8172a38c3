//go:build unix

package process_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"example.com/looptolog/chapters/process"
)

// patience bounds waits that end at once unless the test is failing.
const patience = time.Minute

var helloPath = sync.OnceValue(func() string {
	must(os.Stat("hello/main.go")) // so that go test's cache sees an edit to it
	path := filepath.Join(scratch, "hello")
	if out, err := exec.Command("go", "build", "-o", path, "./hello").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("building hello: %v\n%s", err, out))
	}
	return path
})

// A child is a program in a process group of its own, as a shell would start
// it. A pipe stands for the terminal.
type child struct {
	*exec.Cmd
	t        *testing.T
	terminal *bufio.Reader
	seen     string
}

func start(t *testing.T, program string, args ...string) *child {
	r, w, err := os.Pipe()
	check(err)
	defer w.Close()
	c := &child{Cmd: exec.Command(program, args...), t: t, terminal: bufio.NewReader(r)}
	c.Stdout, c.Stderr, c.SysProcAttr = w, w, &syscall.SysProcAttr{Setpgid: true}
	check(c.Start())
	r.SetReadDeadline(time.Now().Add(patience))
	t.Cleanup(func() { c.Process.Kill(); c.Wait(); r.Close() })
	return c
}

func hello(t *testing.T, args ...string) *child { return start(t, helloPath(), args...) }

// await reads the terminal until it has shown text.
func (c *child) await(text string) *child {
	c.t.Helper()
	for !strings.Contains(c.seen, text) {
		line, err := c.terminal.ReadString('\n')
		if c.seen += line; err != nil {
			c.t.Fatalf("waiting for %q: %v, after:\n%s", text, err, c.seen)
		}
	}
	return c
}

// ends checks the exit status, that no process has the terminal any longer, and
// that it showed text.
func (c *child) ends(status int, text string) {
	c.t.Helper()
	rest, err := io.ReadAll(c.terminal)
	if c.seen += string(rest); err != nil {
		c.t.Fatalf("some process still has the terminal (%v), after:\n%s", err, c.seen)
	}
	c.Wait()
	if c.ProcessState.ExitCode() != status || !strings.Contains(c.seen, text) {
		c.t.Fatalf("want status %d and %q, got %v and:\n%s", status, text, c.ProcessState, c.seen)
	}
}

// signal signals the child's whole group, as a terminal does.
func (c *child) signal(sig syscall.Signal) { check(syscall.Kill(-c.Process.Pid, sig)) }

// eventually polls for a change to a file, of which there is no event.
func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for end := time.Now().Add(patience); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(end) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func awaitText(t *testing.T, path, text string) {
	t.Helper()
	eventually(t, fmt.Sprintf("%q in %s", text, path), func() bool { return strings.Contains(contents(path), text) })
}

func awaitRemoval(t *testing.T, path string) {
	t.Helper()
	eventually(t, "the removal of "+path, func() bool { _, err := os.Stat(path); return err != nil })
}

func fifo(t *testing.T) string {
	path := tempPath(t, "fifo")
	check(syscall.Mkfifo(path, 0o600))
	return path
}

// pidFile returns a path, and sees to it that no daemon of ours stays there.
func pidFile(t *testing.T) string {
	path := tempPath(t, "pid")
	t.Cleanup(func() {
		pid, err := process.LockPID(path)
		if running, ok := errors.AsType[*process.RunningError](err); ok && running.PID > 0 {
			syscall.Kill(running.PID, syscall.SIGKILL)
		} else if err == nil {
			pid.Close()
		}
	})
	return path
}

func pidIn(t *testing.T, path string) int {
	awaitText(t, path, "\n")
	return must(strconv.Atoi(strings.TrimSpace(contents(path))))
}

func TestADrainLetsTheCommandFinish(t *testing.T) {
	for _, sig := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		gate, pid := fifo(t), pidFile(t)
		c := hello(t, "-grace=1h", "-pid", pid, "-exec", "echo running; cat '"+gate+"'").await("running")
		c.signal(sig)
		c.await("draining")
		go os.WriteFile(gate, []byte("last words\n"), 0)
		c.await("last words").await("job done").ends(0, "drained")
		awaitRemoval(t, pid)
	}
}

func TestASecondSignalStopsAtOnce(t *testing.T) {
	c := hello(t, "-grace=1h", "-exec", "echo running; sleep 100").await("running")
	c.signal(syscall.SIGINT)
	c.await("draining").signal(syscall.SIGINT)
	c.ends(130, "a second signal")
}

func TestASecondSignalStopsAStalledLoop(t *testing.T) {
	c := hello(t, "-grace=1h", "-stall").await("stalled")
	// The kernel may merge two of a kind, so we go on until one is the second.
	done := make(chan struct{})
	defer close(done)
	go func() {
		for {
			select {
			case <-done:
				return
			case <-time.After(time.Millisecond):
				c.Process.Signal(syscall.SIGTERM)
			}
		}
	}()
	c.ends(143, "a second signal")
}

func TestTheDeadlineStopsAStalledLoop(t *testing.T) {
	c := hello(t, "-grace=20ms", "-stall").await("stalled")
	c.signal(syscall.SIGTERM)
	c.ends(1, "still draining after 20ms")
}

func TestTheDeadlineDoesNotWaitForAFullPipe(t *testing.T) {
	log := tempPath(t, "log")
	c := hello(t, "-grace=200ms", "-log", log, "-exec", "yes").await("y\ny\n")
	c.signal(syscall.SIGTERM)
	defer time.AfterFunc(patience, func() { c.Process.Kill() }).Stop()
	if c.Wait(); c.ProcessState.ExitCode() != 1 {
		t.Errorf("with nobody reading its output it ended with %v, want status 1", c.ProcessState)
	}
}

func TestAKilledServerTakesItsCommandsWithIt(t *testing.T) {
	const line = `trap '' TERM USR1; kill 0; kill -s USR1 0
		(sleep 100 & echo running; sleep 100) | cat`
	t.Setenv("SHELLOPTS", "errexit") // where sh is bash, a guard must not obey it
	c := hello(t, "-exec", line).await("running")
	check(c.Process.Kill())
	c.ends(-1, "")
}

func TestASecondStarterIsToldOfTheFirst(t *testing.T) {
	pid := pidFile(t)
	first := hello(t, "-pid", pid).await("started")
	told := fmt.Sprint("already running as pid ", first.Process.Pid)
	hello(t, "-pid", pid).ends(1, told)
	hello(t, "-pid", pid, "-daemon", "-log", tempPath(t, "log")).ends(1, told)
	if got := contents(pid); got != fmt.Sprintln(first.Process.Pid) {
		t.Errorf("the other starters left %q in the file", got)
	}
	first.signal(syscall.SIGKILL)
	first.ends(-1, "")
	if next := hello(t, "-pid", pid).await("started"); pidIn(t, pid) != next.Process.Pid {
		t.Error("after a crash, the next server did not take the file over")
	}
}

func TestAChildDoesNotInheritTheLock(t *testing.T) {
	path := tempPath(t, "pid")
	pid := must(process.LockPID(path))
	hello(t).await("started")
	check(os.Link(path, path+"2")) // so that the very same file outlasts Close
	check(pid.Close())
	if again, err := process.LockPID(path + "2"); err != nil {
		t.Errorf("the lock outlived its holder, in a child: %v", err)
	} else {
		again.Close()
	}
}

func TestADaemonsLife(t *testing.T) {
	pid, log := pidFile(t), tempPath(t, "log")
	const job = `echo "marker=[$LOOPTOLOG_DAEMON]"`
	starter := hello(t, "-daemon", "-pid", pid, "-log", log, "-exec", job)
	starter.ends(0, "hello from pid")
	daemon := pidIn(t, pid)
	if !strings.Contains(starter.seen, fmt.Sprintln(daemon)) || must(syscall.Getpgid(daemon)) != daemon {
		t.Errorf("pid %d is not the one in %q, or is in its starter's group", daemon, starter.seen)
	}
	awaitText(t, log, "job done")
	if got := contents(log); !strings.Contains(got, "marker=[]") {
		t.Errorf("the daemon's child inherited the marker:\n%s", got)
	}

	check(os.Rename(log, log+".1"))
	check(os.Mkdir(log, 0o755)) // which cannot be opened as a log
	check(syscall.Kill(daemon, syscall.SIGHUP))
	awaitText(t, log+".1", "keeping the old log")
	check(os.Remove(log))
	check(syscall.Kill(daemon, syscall.SIGHUP))
	awaitText(t, log, "reopened the log")

	check(syscall.Kill(daemon, syscall.SIGTERM))
	awaitText(t, log, "drained")
	awaitRemoval(t, pid)
}

func TestADaemonsCrashReachesTheCurrentLog(t *testing.T) {
	pid, log := pidFile(t), tempPath(t, "log")
	hello(t, "-daemon", "-pid", pid, "-log", log).ends(0, "")
	check(os.Rename(log, log+".1"))
	check(syscall.Kill(pidIn(t, pid), syscall.SIGHUP))
	awaitText(t, log, "reopened the log")
	check(syscall.Kill(pidIn(t, pid), syscall.SIGQUIT)) // reported as a panic is
	awaitText(t, log, "goroutine 1 ")
}

func TestAStartUpErrorReachesTheTerminal(t *testing.T) {
	hello(t, "-daemon", "-log", tempPath(t, "missing/log")).ends(1, "no such file or directory")
	t.Setenv("LOOPTOLOG_DAEMON", "1")
	hello(t, "-daemon", "-log", tempPath(t, "log")).ends(1, "unset it")
}

// Opening a fifo waits for a reader, which holds these daemons in start-up.
func TestADaemonThatDiesBeforeItIsReady(t *testing.T) {
	for _, death := range []struct {
		sig    syscall.Signal
		status int
		text   string
	}{
		{syscall.SIGKILL, 137, "ended before it was ready: signal: killed"},
		{syscall.SIGQUIT, 2, "goroutine 1 "},
	} {
		pid := pidFile(t)
		starter := hello(t, "-daemon", "-pid", pid, "-log", fifo(t))
		check(syscall.Kill(pidIn(t, pid), death.sig))
		starter.ends(death.status, death.text)
	}
}

// The test runs a copy of itself, which is a daemon that is never ready.
func TestADaemonsEarlyChildCannotSpeakForIt(t *testing.T) {
	if os.Getenv("PROCESS_TEST_DAEMON") != "" {
		must(process.Detach())
		process.Command{Line: "echo >&3"}.Run(t.Context())
		return
	}
	t.Setenv("PROCESS_TEST_DAEMON", "1")
	starter := start(t, must(os.Executable()), "-test.run=^"+t.Name()+"$")
	starter.ends(1, "ended before it was ready: exit status 0")
}

func TestAnInterruptedStartLeavesNoDaemon(t *testing.T) {
	pid, log := pidFile(t), fifo(t)
	starter := hello(t, "-daemon", "-pid", pid, "-log", log)
	pidIn(t, pid)
	starter.signal(syscall.SIGTERM)
	starter.Wait()
	defer must(os.Open(log)).Close()
	awaitRemoval(t, pid)
}

func TestADaemonOutlivesGoRun(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs the go command")
	}
	helloPath() // so that the packages are compiled before the clock starts
	pid, log := pidFile(t), tempPath(t, "log")
	start(t, "go", "run", "./hello", "-daemon", "-pid", pid, "-log", log, "-exec", "true").ends(0, "hello from pid")
	awaitText(t, log, "job done")
	check(syscall.Kill(pidIn(t, pid), syscall.SIGTERM))
	awaitText(t, log, "drained")
	awaitRemoval(t, pid)
}
