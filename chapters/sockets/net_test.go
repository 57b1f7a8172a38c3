package sockets_test

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/looptolog/chapters/reactor"
	"example.com/looptolog/chapters/sockets"
	"golang.org/x/net/nettest"
)

func TestConn(t *testing.T) {
	for name, backend := range backends {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			nettest.TestConn(t, func() (c1, c2 net.Conn, stop func(), err error) {
				network := backend()
				loop := reactor.New(reactor.NewReal(), network)
				network.Attach(loop)
				dialled, accepted := make(chan net.Conn, 1), make(chan net.Conn, 1)
				face := func(s *sockets.Socket) net.Conn { s.SetBuffers(inBuffer, outBuffer); return s.NetConn() }
				var l *sockets.Listener
				var s *sockets.Socket
				l = must(network.Listen("server", loopback, func(s *sockets.Socket, err error) {
					accepted <- face(must(s, err))
					l.Close(nil)
				}))
				s = must(network.Connect("client", l.Addr().String(), func(error) { dialled <- face(s) }))
				var running sync.WaitGroup
				running.Go(func() { loop.Run(reactor.Default) })
				c1, c2 = <-dialled, <-accepted
				return c1, c2, func() {
					c1.Close()
					c2.Close()
					running.Wait()
					if err := network.Close(); err != nil {
						t.Error(err)
					}
				}, nil
			})
		})
	}
}

// fill writes noise to c until its queue is full, and returns the count. That is
// more than the system will take, so some stays queued until the peer reads.
func (w *world) fill(c net.Conn) (n int) {
	w.aside("a full queue", func() {
		for n < sockets.MaxQueued {
			c.SetWriteDeadline(time.Now().Add(time.Millisecond))
			more, err := c.Write(noise[n:])
			w.is("a Write to a peer that does not read", err, os.ErrDeadlineExceeded)
			n += more
		}
		c.SetWriteDeadline(time.Time{})
	})
	return n
}

// overfeed has a peer send n bytes of noise, and returns once the conn on s has
// stopped reading. The peer's Write may still be going on.
func (w *world) overfeed(s *sockets.Socket, peer *net.TCPConn, n int) (sent <-chan error) {
	result := make(chan error, 1)
	go func() { _, err := peer.Write(noise[:n]); result <- err }()
	w.until("the conn's pause", s.Paused)
	return result
}

func TestAConnLosesNothingWhenItEnds(t *testing.T) {
	for _, end := range []func(net.Conn) error{net.Conn.Close, closeWrite} {
		onBoth(t, func(w *world) {
			s, peer := w.pair()
			c := s.NetConn()
			w.overfeed(s, peer, sockets.ReadAhead+10_000)
			n := w.fill(c)
			w.is("the end", end(c), nil)
			if _, err := c.Write(noise); err == nil {
				w.Error("a Write after the end succeeded")
			}
			w.pass(0)
			w.reads(peer, n)
			c.Close()
			peer.Close()
			w.until("the loop's end", func() bool { return !w.loop.Alive() })
		})
	}
}

func closeWrite(c net.Conn) error { return c.(interface{ CloseWrite() error }).CloseWrite() }

func TestAConnThatLeavesInputUnreadStillEndsCleanly(t *testing.T) {
	onBoth(t, func(w *world) {
		s, peer := w.pair()
		c := s.NetConn()
		sent := w.overfeed(s, peer, flood)
		c.Write(noise[:10])
		c.Close()
		w.aside("the upload", func() { w.is("the peer's Write", <-sent, nil) })
		w.reads(peer, 10)
		w.pass(0)
		if w.pass(time.Second); w.loop.Alive() {
			w.Error("a peer that never closes holds the loop")
		}
	})
}

func TestAConnHearsOutAPeerThatSpeaksAfterClose(t *testing.T) {
	onBoth(t, func(w *world) {
		s, peer := w.pair()
		c := s.NetConn()
		n := w.fill(c)
		c.Close()
		w.aside("the upload", func() { peer.Write(noise) }) // so much that some must be dropped
		w.reads(peer, n)
		if s.Closing() {
			w.Error("the socket closed while its peer might still be sending")
		}
		peer.Close()
		w.until("the loop's end", func() bool { return !w.loop.Alive() })
	})
}

func TestAClosedConnDoesNotWaitForEver(t *testing.T) {
	onBoth(t, func(w *world) {
		s, _ := w.pair()
		c := s.NetConn()
		w.fill(c)
		c.Close()
		w.pass(0)
		if w.pass(sockets.Linger); w.loop.Alive() {
			w.Errorf("the loop is still held by %v", w.loop.Holders())
		}
	})
}

func TestAConnReadsOnlySoFarAhead(t *testing.T) {
	onBoth(t, func(w *world) {
		s, peer := w.pair()
		c := s.NetConn()
		sent := w.overfeed(s, peer, flood)
		if w.pass(0); sockets.Unread(c) >= 2*sockets.ReadAhead {
			w.Errorf("the conn has read %d bytes that nobody asked for", sockets.Unread(c))
		}
		go func() { <-sent; peer.Close() }()
		w.reads(c, flood)
		if !w.loop.Alive() {
			w.Error("the loop died after EOF, with a conn that may yet write")
		}
	})
}

func TestEndingTheLoopEndsBlockedCalls(t *testing.T) {
	onBoth(t, func(w *world) {
		s, _ := w.pair()
		c, l := s.NetConn(), must(w.NetListen("l", loopback))
		w.fill(c)
		calls := map[string]func() error{
			"Read":   func() error { _, err := c.Read(make([]byte, 1)); return err },
			"Write":  func() error { _, err := c.Write(noise); return err },
			"Accept": func() error { _, err := l.Accept(); return err },
		}
		var blocked sync.WaitGroup
		for name, call := range calls {
			blocked.Go(func() { w.is(name, call(), net.ErrClosed) })
		}
		w.closeAll()
		w.is("closing the loop", w.loop.Close(), nil)
		blocked.Wait()
		w.is("Close", c.Close(), net.ErrClosed)
		w.is("SetDeadline", c.SetDeadline(time.Time{}), net.ErrClosed)
		w.is("the listener's Close", l.Close(), net.ErrClosed)
	})
}

func TestASlowAcceptLosesNoClientAndCloseLeaksNone(t *testing.T) {
	onBoth(t, func(w *world) {
		l := must(w.NetListen("l", loopback))
		for i := range sockets.AcceptBurst + 50 {
			w.dial(l.Addr().String())
			w.until("the client", func() bool { return len(w.loop.Handles())-1 > min(i, sockets.AcceptBurst-1) })
			w.pass(0)
		}
		if n := len(w.loop.Handles()) - 1; n > sockets.AcceptBurst {
			w.Errorf("%d sockets wait for an Accept; the listener should have paused", n)
		}
		w.aside("most of the clients", func() {
			for range sockets.AcceptBurst + 40 {
				must(l.Accept()).Close()
			}
		})
		l.Close()
		w.until("the loop's end", func() bool { return !w.loop.Alive() })
	})
}

// serve starts an HTTP server on the world's loop, and returns its address.
func (w *world) serve(server *http.Server) string {
	l := must(w.NetListen("http", loopback))
	go server.Serve(l)
	w.Cleanup(func() { server.Close() })
	return l.Addr().String()
}

func TestHTTPTimesOutAndShutsDownGracefully(t *testing.T) {
	onBoth(t, func(w *world) {
		begun, closing := make(chan bool), make(chan bool)
		server := &http.Server{Handler: http.HandlerFunc(func(rw http.ResponseWriter, _ *http.Request) {
			close(begun)
			<-closing
			rw.Write(noise)
		})}
		server.RegisterOnShutdown(func() { close(closing) })
		addr := w.serve(server)
		strict := &http.Server{ReadHeaderTimeout: 10 * time.Millisecond}
		slow := w.dial(w.serve(strict))
		w.aside("the slow client's timeout", func() {
			slow.Write([]byte("GET / HTTP/1.1\r\n"))
			// A reset will do: the timeout may come before those bytes are read.
			if _, err := io.ReadAll(slow); errors.Is(err, os.ErrDeadlineExceeded) {
				w.Error("the server never hung up on a slow client")
			}
			slow.Close() // or it might be heard out, on a clock that stands still
			strict.Close()
		})
		var all sync.WaitGroup
		all.Go(func() { <-begun; w.is("Shutdown", server.Shutdown(context.Background()), nil) })
		all.Go(func() {
			reply := must(http.Get("http://" + addr))
			defer reply.Body.Close()
			if got, err := drain(reply.Body); got != flood || err != nil {
				w.Errorf("the reply had %d of %d bytes, then %v", got, flood, err)
			}
		})
		w.until("the loop's end", func() bool { return !w.loop.Alive() })
		all.Wait()
	})
}

// program runs a client against a server that repeats a request's body and
// then says hello, and returns what the client printed.
func (w *world) program(name string, args ...string) string {
	if _, err := exec.LookPath(name); errors.Is(err, exec.ErrNotFound) {
		w.Skipf("%s is not installed", name)
	}
	addr := w.serve(&http.Server{ReadTimeout: patience, WriteTimeout: patience,
		Handler: http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			rw.Write(append(body, "hello"...))
		})})
	var out []byte
	w.aside(name, func() {
		var err error
		out, err = exec.CommandContext(w.Context(), name, append(args, "http://"+addr)...).CombinedOutput()
		w.is(name, err, nil)
	})
	return string(out)
}

func TestCurl(t *testing.T) {
	onBoth(t, func(w *world) {
		if got := w.program("curl", "-q", "-sS", "--noproxy", "*", "-d", "well, "); got != "well, hello" {
			w.Errorf("curl printed %q", got)
		}
	})
}

func TestWrk(t *testing.T) {
	if testing.Short() {
		t.Skip("wrk runs for at least a second")
	}
	onBoth(t, func(w *world) {
		w.Parallel()
		got := w.program("wrk", "-t1", "-c32", "-d1s")
		if !regexp.MustCompile(`[1-9]\d* requests in`).MatchString(got) || strings.Contains(got, "errors") || strings.Contains(got, "Non-2xx") {
			w.Errorf("wrk should have had answers and no errors:\n%s", got)
		}
	})
}

func TestAnEmptyWriteNeitherWaitsNorLosesData(t *testing.T) {
	onBoth(t, func(w *world) {
		s, peer := w.pair()
		c := s.NetConn()
		n := w.fill(c)
		c.SetWriteDeadline(time.Now().Add(patience))
		_, err := c.Write(nil)
		w.is("an empty Write to a full queue", err, nil)
		w.aside("the peer's reading", func() { io.CopyN(io.Discard, peer, int64(n)) })
		w.until("an empty queue", func() bool { return !strings.Contains(w.loop.Holders().String(), "output") })
		c.SetWriteDeadline(time.Time{})
		c.Write(nil)
		closeWrite(c)
		c.Close()
		w.reads(peer, 0)
	})
}

func TestHangUpClosesEverySocketAndNothingElse(t *testing.T) {
	onBoth(t, func(w *world) {
		timer, l := w.loop.NewTimer("bystander"), must(w.NetListen("l", loopback))
		s, peer := w.pair()
		lingering := s.NetConn()
		w.fill(lingering)
		lingering.Close()
		w.pair()
		var connected outcome
		must(w.Connect("c", l.Addr().String(), connected.set))
		w.HangUp()
		w.until("the loop's end", func() bool { return !w.loop.Alive() })
		if got := w.loop.Handles(); len(got) != 1 || got[0] != &timer.Handle {
			w.Errorf("the handles are %v; want only the timer", got)
		}
		w.is("the connect", connected.err, net.ErrClosed)
		_, err := l.Accept()
		w.is("Accept", err, net.ErrClosed)
		if _, err := drain(peer); err == nil {
			w.Error("the peer saw a clean end to a stream that was cut short")
		}
	})
}
