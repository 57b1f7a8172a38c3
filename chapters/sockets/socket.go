package sockets

import (
	"errors"
	"io"
	"net"
	"net/netip"
	"os"
	"syscall"
	"time"

	"example.com/looptolog/chapters/reactor"
)

// A Socket is one end of a TCP connection. It is active while it is reading,
// and unfinished output keeps the loop alive even after Unref.
//
// Whatever goes wrong, its owner must close it. Close fails the unfinished
// output with [net.ErrClosed] and, if there is any, resets the connection. To
// lose nothing, close from the callback of the last Write or of CloseWrite.
type Socket struct {
	endpoint
	output
	peer   netip.AddrPort
	onRead func([]byte, error)
	dial   *dial // nil unless it is connecting
}

// newSocket returns a socket that has no file yet.
func (n *Network) newSocket(name string) (*Socket, error) {
	s := new(Socket)
	if err := n.register(&s.endpoint); err != nil {
		return nil, err
	}
	s.adopt(name, s)
	return s, nil
}

// Peer returns the address of the other end, once there is one.
func (s *Socket) Peer() netip.AddrPort { return s.peer }

// Read has fn called with each piece of data that arrives, in place of any
// earlier fn. The slice is good only until fn returns. An error pauses the
// socket: io.EOF means that the peer will send no more, but may be reading.
func (s *Socket) Read(fn func(data []byte, err error)) error {
	switch {
	case s.Closing():
		return net.ErrClosed
	case fn == nil:
		return reactor.ErrNoCallback
	}
	s.onRead = fn
	s.Resume()
	return nil
}

// ask implements role. While the socket is connecting, it leaves the read for
// endDial to start.
func (s *Socket) ask() {
	if s.dial == nil {
		s.file.read()
	}
}

// deliver implements role. Any error but a deadline is final, so it is kept
// for whoever resumes.
func (s *Socket) deliver(c completion) {
	if c.err == io.EOF && severed(s.err) {
		c.err = s.err
	}
	if c.err != nil {
		s.wanted = false
		if !s.overdue {
			s.hold(c)
		}
	}
	s.network.loop.Call(func() { s.onRead(c.data, c.err) })
}

// severed reports whether a write failed because the connection broke before
// the peer had finished. The system says so only once, and leaves the read with
// what looks like a clean end. EPIPE means that the peer had finished.
func severed(err error) bool {
	var call *os.SyscallError
	return errors.As(err, &call) && call.Syscall == "write" && call.Err != syscall.EPIPE
}

// SetReadDeadline ends reading with [os.ErrDeadlineExceeded] once d has
// passed, however much arrives meanwhile. After a new deadline the socket can
// be resumed. [reactor.Forever] means none.
func (s *Socket) SetReadDeadline(d time.Duration) {
	s.setDeadline(&s.timer, &s.overdue, d, s.pull)
}

// SetWriteDeadline fails the connect, writes and CloseWrite that are
// unfinished once d has passed, which ends output for good. If there are none,
// it refuses more until there is a new deadline. [reactor.Forever] means none.
func (s *Socket) SetWriteDeadline(d time.Duration) {
	s.setDeadline(&s.writeTimer, &s.late, d, func() {
		if s.unfinished() {
			s.fail(os.ErrDeadlineExceeded)
		}
	})
}

// setDeadline clears *passed, and has the timer set it and call fn in d.
func (s *Socket) setDeadline(
	t **reactor.Timer, passed *bool, d time.Duration, fn func(),
) {
	*passed = false
	if d != reactor.Forever {
		s.after(t, d, func() { *passed = true; fn() })
	} else if *t != nil {
		(*t).Stop()
	}
}
