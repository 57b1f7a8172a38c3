package sockets

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"strconv"

	"example.com/looptolog/chapters/reactor"
)

// A dial is a connect that is under way.
type dial struct {
	port   uint16
	addrs  []netip.Addr // those not yet tried
	cancel func()       // gives up the name lookup; nil if there was none
}

// Connect returns a socket that is connecting to a "host:port", where the port
// is a number. It can be used at once: output waits for the connection, and
// fails with it. The callback, which may be nil, is like that of Write. A host
// that is a name is looked up off the loop, and its addresses tried in turn.
func (n *Network) Connect(name, address string, done func(error)) (*Socket, error) {
	if n.backend == nil {
		return nil, reactor.ErrClosed
	}
	host, digits, err := net.SplitHostPort(address)
	port, portErr := strconv.ParseUint(digits, 10, 16)
	if err != nil || portErr != nil || host == "" {
		return nil, fmt.Errorf("sockets: %q is not a host and a port number", address)
	}
	s, err := n.newSocket(name)
	if err != nil {
		return nil, err
	}
	s.dial = &dial{port: uint16(port)}
	s.promise(1, done)
	if ip, err := netip.ParseAddr(host); err == nil {
		s.dial.addrs = []netip.Addr{ip}
		s.tryNext(nil)
	} else {
		s.lookUp(host)
	}
	return s, nil
}

// lookUp finds the addresses of host on a goroutine, and then tries them.
func (s *Socket) lookUp(host string) {
	ctx, cancel := context.WithCancel(context.Background())
	s.dial.cancel = cancel
	loop, lookUp := s.network.loop, s.network.lookUp
	request := loop.Begin("lookup of " + host) // so Post cannot fail
	go func() {
		addrs, err := lookUp(ctx, "ip", host)
		if err == nil && len(addrs) == 0 {
			err = &net.DNSError{Err: "no address", Name: host, IsNotFound: true}
		}
		loop.Post(func() {
			if request.End(); s.dial != nil {
				s.dial.addrs = addrs
				s.tryNext(err)
			}
		})
	}()
}

// tryNext starts a connect to the next address. If none is left, the socket
// fails with the latest error.
func (s *Socket) tryNext(err error) {
	for d := s.dial; len(d.addrs) > 0; {
		s.peer, d.addrs = plain(netip.AddrPortFrom(d.addrs[0], d.port)), d.addrs[1:]
		if s.file, err = s.network.backend.connect(s.id, s.peer); err == nil {
			return
		}
	}
	s.fail(err)
}

// connected takes the outcome of a connect.
func (s *Socket) connected(c completion) {
	switch {
	case s.dial == nil: // the deadline came first
		c.discard()
	case c.err != nil:
		s.closeFile(true)
		s.tryNext(c.err)
	default:
		s.file = c.file
		s.endDial()
		s.advance(1, nil)
	}
}

// endDial forgets the dial, and lets input begin at the next settle.
func (s *Socket) endDial() {
	if s.dial.cancel != nil {
		s.dial.cancel()
	}
	s.dial, s.asked = nil, false
}
