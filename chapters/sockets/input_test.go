package sockets_test

import (
	"bytes"
	"errors"
	"io"
	"net"
	"net/netip"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/looptolog/chapters/monitor"
	"example.com/looptolog/chapters/reactor"
	"example.com/looptolog/chapters/sockets"
	"example.com/looptolog/internal/expect"
)

func TestEchoLosesNothingInEitherFamily(t *testing.T) {
	for _, addr := range []string{"127.0.0.1:0", "[::1]:0"} {
		onBoth(t, func(w *world) {
			var from netip.AddrPort
			l := must(w.Listen("echo", netip.MustParseAddrPort(addr), func(s *sockets.Socket, err error) {
				from = s.Peer()
				s.SetBuffers(inBuffer, outBuffer)
				echo(s, err)
			}))
			var in inbox
			var s *sockets.Socket
			s = must(w.Connect("client", l.Addr().String(), func(error) { s.SetBuffers(inBuffer, outBuffer) }))
			s.Read(in.take)
			w.is("Write", s.Write(noise, nil), nil)
			w.is("CloseWrite", s.CloseWrite(nil), nil)
			w.until("the end of the echo", in.ended)
			if w.is("the end", in.err, io.EOF); !bytes.Equal(in.data, noise) {
				w.Errorf("%d bytes came back, and differ from the %d sent", len(in.data), len(noise))
			}
			if from != s.Addr() || s.Peer() != l.Addr() {
				w.Errorf("the client says %v to %v, the server %v to %v", s.Addr(), s.Peer(), from, l.Addr())
			}
		})
	}
}

func TestPauseHoldsInputAndLosesNone(t *testing.T) {
	onBoth(t, func(w *world) {
		s, peer := w.pair()
		var in inbox
		s.Read(in.take) // a read is now under way
		s.Pause()
		peer.Write([]byte("one"))
		other := w.dial(must(w.Listen("echo", loopback, echo)).Addr().String())
		w.ping(other) // which also overwrites any shared buffer
		peer.Write([]byte("two"))
		peer.Close()
		w.ping(other)
		if s.Resume(); in.data != nil || in.ended() {
			w.Fatalf("a paused socket delivered %q, %v", in.data, in.err)
		}
		w.until("EOF", in.ended)
		if string(in.data) != "onetwo" || s.Active() {
			w.Errorf("read %q, and active is %v; want onetwo, and a paused socket", in.data, s.Active())
		}
		in.err = nil
		s.Resume()
		w.until("EOF again", in.ended)
	})
}

func TestAPausedListenerKeepsItsClients(t *testing.T) {
	onBoth(t, func(w *world) {
		accepted := 0
		l := must(w.Listen("door", loopback, func(s *sockets.Socket, err error) { accepted++; echo(s, err) }))
		l.Pause()
		a, b := w.dial(l.Addr().String()), w.dial(l.Addr().String())
		if w.pair(); accepted > 0 {
			w.Error("a paused listener called back")
		}
		l.Resume()
		w.ping(a)
		w.ping(b)
	})
}

func TestTheReplyOutlivesThePeersHalfClose(t *testing.T) {
	onBoth(t, func(w *world) {
		s, peer := w.pair()
		var in inbox
		s.Read(in.take)
		peer.CloseWrite()
		w.until("EOF", in.ended)
		s.Write(noise, func(error) { s.Close(nil) })
		w.reads(peer, flood)
	})
}

func TestNothingUnwantedMakesTheLoopSpin(t *testing.T) {
	for name, provoke := range map[string]func(*sockets.Socket, *net.TCPConn){
		"silence":        func(*sockets.Socket, *net.TCPConn) {},
		"unread":         func(s *sockets.Socket, peer *net.TCPConn) { s.Pause(); peer.Write(noise[:70_000]) }, // more than one read takes
		"EOF":            func(_ *sockets.Socket, peer *net.TCPConn) { peer.Close() },
		"reset":          func(s *sockets.Socket, peer *net.TCPConn) { s.Pause(); reset(peer) },
		"both ends shut": func(s *sockets.Socket, peer *net.TCPConn) { s.CloseWrite(nil); peer.CloseWrite() },
		"written":        func(s *sockets.Socket, peer *net.TCPConn) { s.Write(noise[:10], nil) },
	} {
		t.Run(name, func(t *testing.T) {
			onBoth(t, func(w *world) {
				s, peer := w.pair()
				s.Read(func([]byte, error) {})
				provoke(s, peer)
				w.rests()
			})
		})
	}
}

func TestBadPeersHarmNoOther(t *testing.T) {
	onBoth(t, func(w *world) {
		addr := must(w.Listen("echo", loopback, echo)).Addr().String()
		good, rude, slow := w.dial(addr), w.dial(addr), w.dial(addr)
		s, deaf := w.pair()
		echo(s, nil)
		stuck := make(chan error)
		go func() { _, err := io.CopyN(deaf, zeros{}, flood); stuck <- err }()
		w.ping(rude)
		rude.Write(noise[:1000])
		reset(rude)
		for range 30 {
			slow.Write([]byte{1})
			w.ping(good)
		}
		if deaf.Close(); <-stuck == nil {
			w.Error("the server took everything from a peer that reads nothing")
		}
	})
}

func TestEveryReadySocketGetsATurn(t *testing.T) {
	onBoth(t, func(w *world) {
		const n = 300 // more than one batch of events
		var all []*sockets.Socket
		l := must(w.Listen("many", loopback, func(s *sockets.Socket, err error) { all = append(all, must(s, err)) }))
		for i := range n {
			w.dial(l.Addr().String()).Write([]byte("x"))
			w.until("a connection", func() bool { return len(all) > i })
		}
		hog, peer := w.pair()
		go io.Copy(peer, zeros{})
		last, served := -1, 0
		hog.Read(func([]byte, error) {
			if last == w.turns {
				w.Error("one socket was read twice in an iteration")
			}
			last = w.turns
		})
		w.until("the flood", func() bool { return last >= 0 })
		for _, s := range all {
			s.Read(func([]byte, error) { served++; s.Close(nil) })
		}
		w.until("every socket's turn", func() bool { return served == n })
	})
}

type zeros struct{}

func (zeros) Read(p []byte) (int, error) { return len(p), nil }

func TestATrickleDoesNotMoveTheReadDeadline(t *testing.T) {
	onBoth(t, func(w *world) {
		s, peer := w.pair()
		var in inbox
		s.Read(in.take)
		s.SetReadDeadline(5 * time.Second)
		for i := range 5 {
			peer.Write([]byte("x"))
			w.until("a byte", func() bool { return len(in.data) > i })
			w.pass(time.Second)
		}
		w.is("after five seconds", in.err, os.ErrDeadlineExceeded)

		in.err = nil
		peer.Write([]byte("y"))
		s.Resume()
		w.pass(0)
		w.is("resuming with no new deadline", in.err, os.ErrDeadlineExceeded)

		in.err = nil
		s.SetReadDeadline(time.Second)
		s.SetReadDeadline(reactor.Forever)
		s.Resume()
		w.pass(time.Hour)
		w.until("the byte that came late", func() bool { return string(in.data) == "xxxxxy" })
		w.is("with the deadline cleared", in.err, nil)
	})
}

func TestAResetIsAnErrorEachWay(t *testing.T) {
	onBoth(t, func(w *world) {
		s, peer := w.pair()
		var in inbox
		var wrote outcome
		s.Read(in.take)
		reset(peer)
		if w.until("the reset", in.ended); in.err == io.EOF {
			w.Error("a reset was read as a clean end")
		}
		w.is("Write", s.Write([]byte("x"), wrote.set), nil)
		if w.until("the write's callback", wrote.known); wrote.err == nil {
			w.Fatal("a write succeeded after a reset")
		}
		w.is("the next Write", s.Write([]byte("x"), nil), wrote.err)
	})
}

func TestNothingReachesALaterOwner(t *testing.T) {
	onBoth(t, func(w *world) {
		a, peerA := w.pair()
		b, peerB := w.pair()
		addr := must(w.Listen("echo", loopback, echo)).Addr().String()
		var in inbox
		var heir *sockets.Socket
		for _, pair := range [][2]*sockets.Socket{{a, b}, {b, a}} {
			first, victim := pair[0], pair[1]
			first.Read(func([]byte, error) {
				if heir != nil {
					w.Error("a closed socket called back")
				}
				first.Pause()
				victim.Close(nil) // its event is in this batch, or on its way
				w.Reissue(victim.ID())
				heir = must(w.Connect("heir", addr, nil))
				if !sockets.SameHandle(heir.ID(), victim.ID()) {
					w.Error("the test failed to reuse the handle")
				}
				if s, ok := w.Find(victim.ID()); ok {
					w.Errorf("a closed socket's ID finds %v", s)
				}
				w.is("a late Write", victim.Write([]byte("stale"), nil), net.ErrClosed)
				heir.Read(in.take)
				heir.Write([]byte("mine"), nil)
				heir.CloseWrite(nil)
			})
		}
		peerA.Write([]byte("stale"))
		peerB.Write([]byte("stale"))
		w.until("the heir's echo", in.ended)
		if s, _ := w.Find(heir.ID()); s != heir || string(in.data) != "mine" || in.err != io.EOF {
			w.Errorf("the heir is found as %v and read %q, %v; want only its own echo", s, in.data, in.err)
		}
	})
}

func TestSocketsHoldTheLoopLikeOtherHandles(t *testing.T) {
	onBoth(t, func(w *world) {
		holds := func(want string) {
			w.Helper()
			w.pass(0)
			if got := w.loop.Holders().String(); !strings.Contains(got, want) || w.loop.Alive() != (want != "") {
				w.Errorf("the loop is held by %q, want %q", got, want)
			}
		}
		l := must(w.Listen("door", loopback, echo))
		holds("listener door")
		l.Unref()
		s, _ := w.pair()
		s.SetReadDeadline(time.Hour)
		holds("")
		s.Read(func([]byte, error) {})
		holds("socket pair")
		s.Unref()
		holds("")
		s.Write(noise, nil)
		holds("output of socket pair")
		s.Close(nil)
		holds("")
		if got := w.loop.Handles(); !slices.Equal(got, []*reactor.Handle{&l.Handle}) {
			w.Errorf("the handles are %v; a socket's timers should close with it", got)
		}
		w.is("closing a network in use", w.Network.Close(), reactor.ErrBusy)
	})
}

func TestAWatchedLoopCountsEachCallback(t *testing.T) {
	for _, backend := range backends {
		network, calls := backend(), 0
		loop := (*monitor.Monitor)(nil).NewLoop("io", reactor.NewReal(), network)
		network.Attach(loop.Loop)
		loop.OnCall(func() { calls++ })
		seen := 0
		count := func() {
			if calls == seen {
				t.Error("a callback ran that did not go through the loop's Call")
			}
			seen = calls
		}
		l := must(network.Listen("l", loopback, func(s *sockets.Socket, err error) { count(); s.Close(nil) }))
		s := must(network.Connect("c", l.Addr().String(), func(error) { count() }))
		s.CloseWrite(func(error) { count() })
		s.Read(func([]byte, error) { count(); s.Close(nil); l.Close(nil) })
		loop.Run(reactor.Default)
		if err := errors.Join(loop.Close(), network.Close()); err != nil {
			t.Error(err)
		}
	}
}

func TestMisuseIsRefused(t *testing.T) {
	onBoth(t, func(w *world) {
		l := must(w.Listen("first", loopback, echo))
		for _, addr := range []netip.AddrPort{l.Addr(), {}} {
			if _, err := w.Listen("second", addr, echo); err == nil {
				w.Errorf("listening on %v should fail", addr)
			}
		}
		for _, address := range []string{"", "127.0.0.1", ":80", "127.0.0.1:http", "127.0.0.1:65536"} {
			if _, err := w.Connect("c", address, nil); err == nil {
				w.Errorf("connecting to %q should be refused", address)
			}
		}
		_, err := w.Listen("mute", loopback, nil)
		w.is("Listen with no callback", err, reactor.ErrNoCallback)
		s, _ := w.pair()
		w.is("Read with no callback", s.Read(nil), reactor.ErrNoCallback)
		expect.Panic(w, "Resume before Read", s.Resume)
		expect.Panic(w, "one loop", func() { w.Attach(w.loop) })
		s.Close(nil)
		w.is("Read after Close", s.Read(func([]byte, error) {}), net.ErrClosed)
		expect.Panic(w, "connected socket", func() { s.NetConn() })
	})
	n := must(sockets.New())
	expect.Panic(t, "Attach", func() { n.Listen("l", loopback, echo) })
	n.Close()
	if _, err := n.Listen("l", loopback, echo); err == nil || n.Close() == nil {
		t.Error("a closed network should refuse Listen and Close")
	}
}
