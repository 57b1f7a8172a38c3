package sockets_test

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"syscall"
	"testing"
	"time"

	"example.com/looptolog/chapters/reactor"
	"example.com/looptolog/chapters/sockets"
)

func init() {
	children["write"] = func() { watchSIGPIPE(func() error { return writeOn(deserted()) }) }
	children["ours"] = func() { watchSIGPIPE(writeOnOurs) }
	children["stdout"] = func() {
		syscall.Dup3(int(deserted().Fd()), 1, 0)
		writeOn(os.Stdout)
	}
}

// child returns a command that runs this program again.
func child(env string, args ...string) *exec.Cmd {
	cmd := exec.Command(must(os.Executable()), args...)
	cmd.Env = append(os.Environ(), env, "GORACE=atexit_sleep_ms=0")
	return cmd
}

// deserted returns a TCP socket whose peer has closed.
func deserted() *os.File {
	l := must(net.Listen("tcp", loopback.String()))
	c := must(net.Dial("tcp", l.Addr().String()))
	must(l.Accept()).Close()
	return must(c.(*net.TCPConn).File())
}

// writeOn writes until it fails.
func writeOn(f *os.File) (err error) {
	for err == nil {
		_, err = f.WriteString("x")
	}
	return err
}

// writeOnOurs is writeOn for a deserted socket of this chapter.
func writeOnOurs() (failure error) {
	network := must(sockets.New())
	loop := reactor.New(reactor.NewReal(), network)
	network.Attach(loop)
	l := must(network.Listen("l", loopback, func(s *sockets.Socket, _ error) { s.Close(nil) }))
	s := must(network.Connect("c", l.Addr().String(), nil))
	var again func(error)
	again = func(error) {
		if failure = s.Write([]byte("x"), again); failure != nil {
			loop.Stop()
		}
	}
	s.Read(func([]byte, error) { again(nil) })
	loop.Run(reactor.Default)
	return failure
}

// watchSIGPIPE says how some writing ended, and whether it raised the signal.
func watchSIGPIPE(write func() error) {
	raised := make(chan os.Signal, 1)
	signal.Notify(raised, syscall.SIGPIPE)
	err := write()
	signal.Stop(raised) // waits for any that is being delivered
	fmt.Printf("EPIPE %v, SIGPIPE %v", errors.Is(err, syscall.EPIPE), len(raised) > 0)
}

func Example_sigpipe() {
	for _, how := range []string{"write", "stdout", "ours"} {
		out, err := child("SOCKETS_CHILD=" + how).Output()
		if err != nil {
			out = fmt.Append(out, "killed by ", err)
		}
		fmt.Printf("%-7s %s\n", how+":", out)
	}
	// Output:
	// write:  EPIPE true, SIGPIPE true
	// stdout: killed by signal: broken pipe
	// ours:   EPIPE true, SIGPIPE false
}

// apart reports whether the test is in a process of its own. If not, it runs
// the test in one.
func apart(t *testing.T) bool {
	if os.Getenv("SOCKETS_APART") != "" {
		return true
	}
	if out, err := child("SOCKETS_APART=1", "-test.run=^"+t.Name()+"$", fmt.Sprint("-test.cpu=", runtime.GOMAXPROCS(0))).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
	return false
}

// exhaust lets the process open no descriptor, until restore is called.
func exhaust() (restore func()) {
	var limit syscall.Rlimit
	syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit)
	syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Max: limit.Max})
	return func() { syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit) }
}

func TestRunningOutOfDescriptors(t *testing.T) {
	if !apart(t) {
		return
	}
	onBoth(t, func(w *world) {
		var failure, connected outcome
		accepted := 0
		l := must(w.Listen("echo", loopback, func(s *sockets.Socket, err error) {
			if echo(s, err); err != nil {
				failure.set(err)
			} else {
				accepted++
			}
		}))
		old := w.dial(l.Addr().String())
		w.ping(old)
		for spell := 1; spell <= 2; spell++ {
			l.Pause()
			// The second is behind any accept that was already under way.
			first, second := w.dial(l.Addr().String()), w.dial(l.Addr().String())
			restore := exhaust()
			l.Resume()
			w.until("the failure", func() bool { return failure.calls == spell })
			w.is("accept", failure.err, syscall.EMFILE)

			connected = outcome{}
			must(w.Connect("c", l.Addr().String(), connected.set))
			w.until("the connect", connected.known)
			w.is("connect", connected.err, syscall.EMFILE)
			for range 2 {
				w.pass(time.Second)
				w.ping(old)
				if w.rests(); failure.calls != spell {
					w.Fatalf("%d spells were reported %d times", spell, failure.calls)
				}
			}
			restore()
			// A failure may yet be on its way, and begin one more rest.
			w.until("the clients", func() bool { w.pass(time.Second); return accepted == 1+2*spell })
			w.ping(first)
			w.ping(second)
		}
	})
	onBoth(t, func(w *world) {
		l := must(w.NetListen("http", loopback))
		w.dial(l.Addr().String())
		w.dial(l.Addr().String())
		defer exhaust()()
		w.aside("a failed Accept", func() {
			var err error
			for err == nil {
				_, err = l.Accept()
			}
			if e, ok := err.(interface{ Temporary() bool }); !ok || !e.Temporary() || !errors.Is(err, syscall.EMFILE) {
				w.Errorf("Accept returned %v; net/http gives up unless it is temporary", err)
			}
		})
	})
}

func TestNoDescriptorOutlivesTheNetwork(t *testing.T) {
	if !apart(t) {
		return
	}
	open := func() int { return len(must(os.ReadDir("/proc/self/fd"))) }
	must(sockets.New()).Close() // starts Go's own poller
	before := open()
	onBoth(t, func(w *world) {
		l := must(w.Listen("paused", loopback, echo))
		l.Pause()
		for range 10 {
			must(w.Connect("c", l.Addr().String(), nil))
			w.pair()
		}
		must(w.Connect("unfinished", l.Addr().String(), nil))
		w.Listen("in use", l.Addr(), echo)
	})
	if after := open(); after != before {
		t.Errorf("%d descriptors are open, and there were %d", after, before)
	}
}

func TestOneTurnAcceptsACrowdButStopsAtAPause(t *testing.T) {
	w, accepted := newWorld(t, "native"), 0
	var l *sockets.Listener
	l = must(w.Listen("l", loopback, func(*sockets.Socket, error) {
		if accepted++; accepted == 50 {
			l.Pause()
		}
	}))
	for range 100 {
		w.dial(l.Addr().String())
	}
	if w.loop.Run(reactor.Once); accepted != 50 {
		t.Errorf("one turn accepted %d of 100 clients; want the 50 before the pause", accepted)
	}
	l.Resume()
	w.until("the other clients", func() bool { return accepted == 100 })
}

// heap returns the bytes that are in use.
func heap() int {
	var m runtime.MemStats
	runtime.GC()
	runtime.GC() // the second empties pools
	runtime.ReadMemStats(&m)
	return int(m.HeapAlloc)
}

func TestAnIdleConnKeepsNoBuffer(t *testing.T) {
	const n = 20
	w, data, before := newWorld(t, "native"), make([]byte, 32<<10), heap()
	for range n {
		s, peer := w.pair()
		c := s.NetConn()
		w.aside("an upload", func() {
			peer.Write(data)
			must(io.ReadFull(c, data))
		})
	}
	if each := (heap() - before) / n; each > 8000 {
		t.Errorf("after an upload, an idle conn and its peer take %d bytes", each)
	}
}

func TestAnIdleSocketKeepsNoBuffer(t *testing.T) {
	const n = 20
	w, data := newWorld(t, "native"), noise[:32<<10]
	addr := must(w.Listen("echo", loopback, echo)).Addr().String()
	before := heap()
	for range n {
		s, got := must(w.Connect("c", addr, nil)), 0
		s.Write(data, nil)
		s.Read(func(p []byte, _ error) { got += len(p) })
		w.until("the echo", func() bool { return got == len(data) })
	}
	if each := (heap() - before) / (2 * n); each > 8000 {
		t.Errorf("an idle socket takes %d bytes", each)
	}
}
