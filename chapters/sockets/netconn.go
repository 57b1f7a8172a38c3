package sockets

import (
	"io"
	"net"
	"os"
	"sync"
	"time"
)

const (
	readAhead = 64 << 10    // a conn pauses its socket at this much unread
	linger    = time.Minute // how long a closed conn waits for a slow peer
	lastWords = time.Second // and then for one that may still be sending
)

// A conn is a socket's face towards goroutines that block. This file has
// their side of it, and netloop.go the loop's. They post only with mu held and
// closed false, so the loop is alive to run what they post.
type conn struct {
	socket        *Socket // only the loop may use it
	post          func(func()) error
	local, remote net.Addr
	writer        sync.Mutex // keeps each Write in one piece

	mu       sync.Mutex
	in, out  direction
	unread   buffer
	unposted buffer // if it is in use, a flush is on its way
	unsent   int    // written, and not yet with the system; <= MaxQueued
	paused   bool   // the socket is, and no Resume is on its way
	ignored  bool   // some input will never be read
	closed   bool   // by Close, or because the socket was
}

// A direction is what a Read or a Write waits on.
type direction struct {
	changed  sync.Cond // on the conn's mu
	deadline time.Time
	err      error // why no more will pass
}

// await blocks until ready is true, or there is a reason to give up. The lock
// must be held.
func (c *conn) await(d *direction, ready func() bool) error {
	for {
		switch {
		case c.closed:
			return net.ErrClosed
		case !d.deadline.IsZero() && time.Until(d.deadline) <= 0:
			return os.ErrDeadlineExceeded
		case ready():
			return nil
		case d.err != nil:
			return d.err
		case d.deadline.IsZero():
			d.changed.Wait()
		default:
			alarm := time.AfterFunc(time.Until(d.deadline), func() {
				c.change(d, func() {})
			})
			d.changed.Wait()
			alarm.Stop()
		}
	}
}

// change runs fn under the lock, and has those who wait on d look again.
func (c *conn) change(d *direction, fn func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	fn()
	d.changed.Broadcast()
}

// Read implements net.Conn.
func (c *conn) Read(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	err := c.await(&c.in, func() bool { return c.unread.len() > 0 || len(p) == 0 })
	if err != nil {
		return 0, c.wrap("read", err)
	}
	n := c.unread.take(p)
	if c.paused && c.unread.len() < readAhead {
		c.paused = false
		c.post(c.socket.Resume)
	}
	return n, nil
}

// Write implements net.Conn. It returns once all of p is queued.
func (c *conn) Write(p []byte) (n int, err error) {
	c.writer.Lock()
	defer c.writer.Unlock()
	c.mu.Lock()
	defer c.mu.Unlock()
	hasRoom := func() bool { return c.out.err == nil && (c.unsent < MaxQueued || len(p) == 0) }
	for {
		if err := c.await(&c.out, hasRoom); err != nil || len(p) == 0 {
			return n, c.wrap("write", err)
		}
		part := p[n:min(len(p), n+MaxQueued-c.unsent)]
		if !c.unposted.inUse() {
			c.post(c.flush)
		}
		c.unposted.add(part)
		c.unsent += len(part)
		if n += len(part); n == len(p) {
			return n, nil
		}
	}
}

// CloseWrite ends the output, after all that has been written.
func (c *conn) CloseWrite() (err error) {
	c.change(&c.out, func() {
		if err = c.out.err; c.closed {
			err = net.ErrClosed
		} else if err == nil {
			c.out.err = ErrShut
			c.post(func() { c.socket.CloseWrite(nil) })
		}
	})
	return c.wrap("close", err)
}

// Close implements net.Conn. It does not wait for the loop.
func (c *conn) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return c.wrap("close", net.ErrClosed)
	}
	c.markClosed()
	return c.post(c.leave)
}

// markClosed ends every Read and Write, and drops what is unread. The lock
// must be held.
func (c *conn) markClosed() {
	c.closed, c.ignored = true, c.ignored || c.unread.len() > 0
	c.unread.free()
	c.in.changed.Broadcast()
	c.out.changed.Broadcast()
}

// SetDeadline implements net.Conn.
func (c *conn) SetDeadline(t time.Time) error {
	c.SetReadDeadline(t)
	return c.SetWriteDeadline(t)
}

// SetReadDeadline implements net.Conn.
func (c *conn) SetReadDeadline(t time.Time) error { return c.setDeadline(&c.in, t) }

// SetWriteDeadline implements net.Conn.
func (c *conn) SetWriteDeadline(t time.Time) error { return c.setDeadline(&c.out, t) }

// setDeadline moves the deadline of one direction, even under a blocked call.
func (c *conn) setDeadline(d *direction, t time.Time) (err error) {
	c.change(d, func() {
		if d.deadline = t; c.closed {
			err = net.ErrClosed
		}
	})
	return c.wrap("set", err)
}

// LocalAddr implements net.Conn.
func (c *conn) LocalAddr() net.Addr { return c.local }

// RemoteAddr implements net.Conn.
func (c *conn) RemoteAddr() net.Addr { return c.remote }

// wrap gives an error the form that users of net expect.
func (c *conn) wrap(op string, err error) error {
	if err == nil || err == io.EOF {
		return err
	}
	if inner, ok := err.(*net.OpError); ok {
		err = inner.Err
	}
	return &net.OpError{Op: op, Net: "tcp", Source: c.local, Addr: c.remote, Err: err}
}
