package sockets

import (
	"context"
	"net"
	"net/netip"
	"slices"
	"sync"

	"example.com/looptolog/chapters/reactor"
)

// portable is the back end for every system. Each operation is a goroutine
// that blocks in Go's net package.
type portable struct {
	*reactor.Real // for Wait and Wake
	network       *Network
	running       sync.WaitGroup

	mu   sync.Mutex
	done []completion // not yet dispatched
}

// newPortable returns the portable back end of n.
func newPortable(n *Network) *portable { return &portable{Real: reactor.NewReal(), network: n} }

// start runs an operation, and leaves its completion for Dispatch.
func (p *portable) start(id ID, op operation, run func(*completion)) {
	p.running.Go(func() {
		c := completion{id: id, op: op}
		run(&c)
		p.mu.Lock()
		p.done = append(p.done, c)
		p.mu.Unlock()
		p.Wake()
	})
}

// Dispatch reports the operations that have completed so far.
func (p *portable) Dispatch() {
	p.mu.Lock()
	done := p.done
	p.done = nil
	p.mu.Unlock()
	for _, c := range done {
		p.network.complete(c)
	}
}

// close implements backend. Every file is closed by now, so the operations are
// ending, and their completions will find no owner.
func (p *portable) close() error {
	p.running.Wait()
	p.Dispatch()
	return nil
}

// listen implements backend.
func (p *portable) listen(id ID, addr netip.AddrPort) (file, error) {
	network := "tcp"
	if addr.Addr().Is4() {
		network = "tcp4" // or 0.0.0.0 would take in IPv6 too
	}
	l, err := net.ListenTCP(network, net.TCPAddrFromAddrPort(addr))
	if err != nil {
		return nil, err
	}
	return &netFile{portable: p, id: id, listener: l}, nil
}

// connect implements backend. Its file can only give up; the completion brings
// the one that is connected.
func (p *portable) connect(id ID, addr netip.AddrPort) (file, error) {
	ctx, cancel := context.WithCancel(context.Background())
	p.start(id, opConnect, func(c *completion) {
		defer cancel()
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", addr.String())
		if c.err = err; err == nil {
			c.file = &netFile{portable: p, id: id, conn: conn.(*net.TCPConn)}
		}
	})
	return &netFile{giveUp: cancel}, nil
}

// A netFile has one of a listener, a connection and a connect to give up.
type netFile struct {
	portable *portable
	id       ID
	listener *net.TCPListener
	conn     *net.TCPConn
	giveUp   func()
	buffer   []byte // for reads; nil until the first
}

// accept implements file.
func (f *netFile) accept() {
	f.portable.start(f.id, opInput, func(c *completion) {
		conn, err := f.listener.AcceptTCP()
		if c.err = err; err == nil {
			c.file, c.peer = &netFile{portable: f.portable, conn: conn}, addrOf(conn.RemoteAddr())
		}
	})
}

// read implements file.
func (f *netFile) read() {
	if f.buffer == nil {
		f.buffer = make([]byte, 16<<10)
	}
	f.portable.start(f.id, opInput, func(c *completion) {
		n, err := f.conn.Read(f.buffer)
		if n > 0 {
			c.data = f.buffer[:n:n]
		} else {
			c.err = err
		}
	})
}

// write implements file. It sends in pieces, because Windows takes the whole of
// a send, however large, before it makes the next one wait for the peer.
func (f *netFile) write(p []byte) {
	f.portable.start(f.id, opWrite, func(c *completion) {
		for piece := range slices.Chunk(p, 32<<10) {
			if _, c.err = f.conn.Write(piece); c.err != nil {
				return
			}
		}
	})
}

// bind implements file.
func (f *netFile) bind(id ID) { f.id = id }

// closeWrite implements file.
func (f *netFile) closeWrite() error { return f.conn.CloseWrite() }

// close implements file.
func (f *netFile) close(reset bool) {
	switch {
	case f.listener != nil:
		f.listener.Close()
	case f.conn != nil:
		if reset {
			f.conn.SetLinger(0)
		}
		f.conn.Close()
	default:
		f.giveUp()
	}
}

// local implements file.
func (f *netFile) local() netip.AddrPort {
	switch {
	case f.listener != nil:
		return addrOf(f.listener.Addr())
	case f.conn != nil:
		return addrOf(f.conn.LocalAddr())
	}
	return netip.AddrPort{}
}

// addrOf converts a TCP address, which may be nil.
func addrOf(a net.Addr) netip.AddrPort {
	tcp, _ := a.(*net.TCPAddr)
	return tcp.AddrPort()
}
