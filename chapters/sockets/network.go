package sockets

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"time"

	"example.com/looptolog/chapters/handles"
	"example.com/looptolog/chapters/reactor"
)

// A Network is the poller of one loop, and the maker of its sockets. Give it
// to the loop's constructor, and then give the loop to Attach.
type Network struct {
	backend backend // nil once closed
	loop    *reactor.Loop
	table   *handles.Table[*endpoint] // all that have not been told to close
	serial  uint32                    // of the latest ID

	// One deferred call serves every endpoint, so a write makes no garbage.
	due     []*endpoint
	settler *reactor.Deferred

	// lookUp finds the addresses of a host. It blocks.
	lookUp func(ctx context.Context, network, host string) ([]netip.Addr, error)
}

// New returns a network on epoll if this is Linux, and otherwise is
// [NewPortable].
func New() (*Network, error) {
	n := newNetwork()
	var err error
	if n.backend, err = newNative(n); err != nil {
		return nil, err
	}
	return n, nil
}

// NewPortable returns a network on Go's net package.
func NewPortable() *Network {
	n := newNetwork()
	n.backend = newPortable(n)
	return n
}

// newNetwork returns a network that has yet to be given a back end.
func newNetwork() *Network {
	return &Network{
		table:  handles.New(0, func(*endpoint) {}),
		lookUp: net.DefaultResolver.LookupNetIP,
	}
}

// Attach names the loop whose poller n is. It panics if called twice.
func (n *Network) Attach(loop *reactor.Loop) {
	if n.loop != nil {
		panic("sockets: a network serves only one loop")
	}
	n.loop, n.settler = loop, loop.NewDeferred("socket callbacks", n.settle)
}

// Wait implements [reactor.Poller].
func (n *Network) Wait(timeout time.Duration) (woken bool) { return n.backend.Wait(timeout) }

// Dispatch implements [reactor.Poller].
func (n *Network) Dispatch() { n.backend.Dispatch() }

// Wake implements [reactor.Poller].
func (n *Network) Wake() { n.backend.Wake() }

// HangUp closes every listener and socket, even those of closed conns that are
// still sending. It leaves the loop's other handles alone.
func (n *Network) HangUp() {
	slots, _ := n.table.Layout()
	for _, h := range slots {
		if e, ok := n.table.Lookup(h); ok {
			e.Close(nil)
		}
	}
}

// Close closes the loop, unless that has been done, and then the poller. If the
// loop is still in use it changes nothing, and returns [reactor.ErrBusy].
func (n *Network) Close() error {
	if n.backend == nil {
		return net.ErrClosed
	}
	if n.loop != nil {
		if err := n.loop.Close(); errors.Is(err, reactor.ErrBusy) {
			return err
		}
	}
	b := n.backend
	n.backend = nil
	return b.close()
}
