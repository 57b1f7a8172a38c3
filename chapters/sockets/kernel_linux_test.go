package sockets_test

import (
	"math"
	"syscall"
	"testing"
	"time"

	"example.com/looptolog/chapters/sockets"
	"golang.org/x/sys/unix"
)

// These tests hold the epoll back end to the manual pages.

func TestOneClientsTroubleDoesNotRestTheListener(t *testing.T) {
	w := newWorld(t, "native")
	l := must(w.Listen("echo", loopback, func(s *sockets.Socket, err error) {
		if echo(s, err); err != nil {
			t.Errorf("accept(2) says to try again after %v", err)
			w.clock.Advance(time.Second)
		}
	}))
	for _, err := range []error{
		unix.EINTR, unix.ECONNABORTED, unix.ENETDOWN, unix.EPROTO, unix.ENOPROTOOPT,
		unix.EHOSTDOWN, unix.ENONET, unix.EHOSTUNREACH, unix.EOPNOTSUPP, unix.ENETUNREACH,
	} {
		sockets.FailNextAccept(err)
		w.ping(w.dial(l.Addr().String()))
	}
}

func TestASocketThatMeetsItselfIsRefused(t *testing.T) {
	w := newWorld(t, "native")
	var connected outcome
	w.is("starting", w.ConnectToItself(connected.set), nil)
	w.until("the connect", connected.known)
	w.is("a connect with nobody listening", connected.err, syscall.ECONNREFUSED)
}

func TestARefusalByEpollReachesTheOwner(t *testing.T) {
	w := newWorld(t, "native")
	s, peer := w.pair()
	s.JamEpoll()
	var in inbox
	var wrote, failure outcome
	s.Read(in.take)
	if s.Write(noise, wrote.set); in.ended() || wrote.known() {
		t.Error("a callback ran inside the call that asked for it")
	}
	w.pass(0)
	w.is("the read", in.err, unix.EEXIST)
	w.is("the write", wrote.err, unix.EEXIST)
	s.Close(nil)
	if _, err := drain(peer); err == nil {
		t.Error("the peer saw a clean end to a stream that was cut short")
	}

	var l *sockets.Listener
	var undo func()
	l = must(w.Listen("echo", loopback, func(s *sockets.Socket, err error) {
		if echo(s, err); err != nil {
			failure.set(err)
		} else if undo == nil {
			undo = l.JamEpoll() // between one accept and the next
		}
	}))
	w.dial(l.Addr().String())
	w.until("the listener's failure", failure.known)
	w.is("the accept", failure.err, unix.EEXIST)
	undo()
	w.pass(time.Second)
	w.ping(w.dial(l.Addr().String()))
}

// A child has a copy of every descriptor from its fork until its exec.
func TestACopyOfAClosedSocketMakesNoEvents(t *testing.T) {
	w := newWorld(t, "native")
	s, peer := w.pair()
	s.Read(func([]byte, error) {})
	defer unix.Close(must(unix.Dup(s.Descriptor())))
	s.Close(nil)
	peer.Write([]byte("x"))
	w.rests()
}

func TestNoCommandInheritsADescriptor(t *testing.T) {
	w := newWorld(t, "native")
	l := must(w.Listen("l", loopback, echo))
	accepted, _ := w.pair()
	dialled := must(w.Connect("c", l.Addr().String(), nil))
	for name, fd := range map[string]int{
		"listener": l.Descriptor(), "accepted socket": accepted.Descriptor(),
		"dialled socket": dialled.Descriptor(), "epoll": w.Descriptor(),
	} {
		if must(unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0))&unix.FD_CLOEXEC == 0 {
			t.Errorf("the %s would stay open across exec", name)
		}
	}
}

func TestTheOptionsAreThoseOfNet(t *testing.T) {
	w := newWorld(t, "native")
	s, peer := w.pair()
	must(peer.SyscallConn()).Control(func(fd uintptr) {
		for name, option := range map[string][2]int{
			"TCP_NODELAY":   {unix.IPPROTO_TCP, unix.TCP_NODELAY},
			"SO_KEEPALIVE":  {unix.SOL_SOCKET, unix.SO_KEEPALIVE},
			"TCP_KEEPIDLE":  {unix.IPPROTO_TCP, unix.TCP_KEEPIDLE},
			"TCP_KEEPINTVL": {unix.IPPROTO_TCP, unix.TCP_KEEPINTVL},
			"TCP_KEEPCNT":   {unix.IPPROTO_TCP, unix.TCP_KEEPCNT},
		} {
			get := func(fd int) int { return must(unix.GetsockoptInt(fd, option[0], option[1])) }
			if ours, theirs := get(s.Descriptor()), get(int(fd)); ours != theirs {
				t.Errorf("%s is %d on an accepted socket, and %d on one of net's", name, ours, theirs)
			}
		}
	})
}

func TestWaitTakesAnyTimeout(t *testing.T) {
	w := newWorld(t, "native")
	if w.Wait(time.Nanosecond) {
		t.Error("a Wait that timed out says that it was woken")
	}
	// The first is too long for epoll_wait, and the second for a time in nanoseconds.
	for _, long := range []time.Duration{(math.MaxUint32 + 1) * time.Millisecond, math.MaxInt64} {
		woken := make(chan struct{})
		time.AfterFunc(2*time.Millisecond, func() { w.Wake(); close(woken) })
		if !w.Wait(long) {
			t.Errorf("a Wait of %v ended by itself", long)
		}
		<-woken
	}
}

// The kernel reports a reset once, to whichever call comes first.
func TestAResetIsNoCleanEndThoughAWriteMetItFirst(t *testing.T) {
	onBoth(t, func(w *world) {
		s, peer := w.pair()
		var in inbox
		var wrote outcome
		s.Write(noise, wrote.set)
		peer.Write([]byte("half a req"))
		reset(peer)
		w.until("the write's failure", wrote.known)
		s.Read(in.take)
		w.until("the end of the input", in.ended)
		w.is("the end of the input", in.err, syscall.ECONNRESET)
	})
}

func TestAWriteThatFailsAfterACleanEndLeavesItClean(t *testing.T) {
	onBoth(t, func(w *world) {
		s, peer := w.pair()
		var wrote outcome
		peer.Write(noise[:10])
		peer.Close()
		s.Write(noise, wrote.set)
		w.until("the write's failure", wrote.known)
		w.is("the write", wrote.err, syscall.EPIPE)
		w.reads(s.NetConn(), 10)
	})
}
