package sockets

import (
	"context"
	"net"
	"net/netip"
)

// SetLookUp replaces the name lookup.
func (n *Network) SetLookUp(fn func(ctx context.Context, network, host string) ([]netip.Addr, error)) {
	n.lookUp = fn
}

// Reissue has the next socket get the same handle as id, as it can when the
// table is nearly full.
func (n *Network) Reissue(id ID) { n.table.Seek(id.handle) }

// SameHandle reports whether two IDs differ at most in their serials.
func SameHandle(a, b ID) bool { return a.handle == b.handle }

// Linger is how long a closed conn waits for its peer.
const Linger = linger

// AcceptBurst is the most clients that wait for a net.Listener's Accept.
const AcceptBurst = acceptBurst

// ReadAhead is how much unread input makes a conn pause its socket.
const ReadAhead = readAhead

// Unread returns how much input a conn is keeping for Read.
func Unread(c net.Conn) int {
	face := c.(*conn)
	face.mu.Lock()
	defer face.mu.Unlock()
	return face.unread.len()
}

// Paused reports whether the socket's input is paused.
func (s *Socket) Paused() bool { return !s.wanted }

// SetBuffers fixes the sizes of the system's buffers for a connected socket.
func (s *Socket) SetBuffers(in, out int) {
	s.file.(interface{ setBuffers(in, out int) }).setBuffers(in, out)
}

func (f *netFile) setBuffers(in, out int) {
	f.conn.SetReadBuffer(in)
	f.conn.SetWriteBuffer(out)
}
