package sockets

import (
	"fmt"
	"net/netip"
	"time"

	"example.com/looptolog/chapters/reactor"
)

// acceptRest is how long a listener waits after an accept has failed.
const acceptRest = 50 * time.Millisecond

// acceptBurst is the most clients that a listener takes in one turn. So it is
// also how many may wait for Accept on the listener that NetListen returns.
const acceptBurst = 512

// A Listener accepts connections. It is active unless it is paused.
type Listener struct {
	endpoint
	name     string
	onAccept func(*Socket, error)
	failing  bool // the latest accept failed, and onAccept knows
}

// Listen calls fn with each connection that is made to addr. The socket takes
// the listener's name, reads nothing until Read, and is fn's to close. If
// accepts begin to fail, as when descriptors run out, fn is told once, and the
// listener keeps trying. Port 0 asks for any free port.
func (n *Network) Listen(
	name string, addr netip.AddrPort, fn func(*Socket, error),
) (*Listener, error) {
	switch {
	case fn == nil:
		return nil, reactor.ErrNoCallback
	case n.backend == nil:
		return nil, reactor.ErrClosed
	case !addr.IsValid():
		return nil, fmt.Errorf("sockets: listener %s needs an IP address", name)
	}
	l := &Listener{name: name, onAccept: fn}
	err := n.register(&l.endpoint)
	if err != nil {
		return nil, err
	}
	if l.file, err = n.backend.listen(l.id, plain(addr)); err != nil {
		n.table.Retire(l.id.handle)
		return nil, fmt.Errorf("sockets: listen on %v: %w", addr, err)
	}
	l.adopt(name, l)
	l.Resume()
	return l, nil
}

// deliver hands over a new connection, or rests after a failure.
func (l *Listener) deliver(c completion) {
	s, err := l.socketOf(c)
	if err != nil {
		l.asked = true // so that pull starts nothing
		l.after(&l.timer, acceptRest, func() {
			l.asked = false
			l.pull()
		})
	}
	news := err == nil || !l.failing
	if l.failing = err != nil; news {
		l.network.loop.Call(func() { l.onAccept(s, err) })
	}
}

// socketOf makes a socket from the outcome of an accept.
func (l *Listener) socketOf(c completion) (*Socket, error) {
	if c.err != nil {
		return nil, c.err
	}
	s, err := l.network.newSocket(l.name)
	if err != nil {
		c.discard()
		return nil, err
	}
	s.file, s.peer = c.file, plain(c.peer)
	s.file.bind(s.id)
	return s, nil
}

// ask implements role.
func (l *Listener) ask() { l.file.accept() }

// report implements role. A listener has no output.
func (*Listener) report() {}

// abandon implements role.
func (*Listener) abandon() (lost bool) { return false }
