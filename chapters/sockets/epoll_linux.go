package sockets

import (
	"os"
	"sync/atomic"
	"syscall"
	"time"

	"example.com/looptolog/chapters/handles"
	"golang.org/x/sys/unix"
)

// epoll is the back end for Linux. It learns which files are ready, and does
// their operations itself.
type epoll struct {
	network *Network
	fd      int
	self    *os.File        // fd, as Go's own poller knows it
	raw     syscall.RawConn // of self
	woken   atomic.Bool

	events [256]unix.EpollEvent
	found  int            // how many of the events await Dispatch
	buffer [64 << 10]byte // for every read of every socket

	// What is left of each write that has had to wait. Few ever do, so the
	// files have no field for it.
	unsent map[ID][]byte
}

// newNative returns the best back end for this system.
func newNative(n *Network) (backend, error) {
	fd, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil, os.NewSyscallError("epoll_create1", err)
	}
	unix.SetNonblock(fd, true) // or Go will not poll it
	e := &epoll{network: n, fd: fd, self: os.NewFile(uintptr(fd), "epoll")}
	e.unsent = make(map[ID][]byte)
	// Only a file that Go's poller has taken can be given a deadline.
	if err = e.self.SetReadDeadline(time.Time{}); err == nil {
		e.raw, err = e.self.SyscallConn()
	}
	if err != nil {
		e.self.Close()
		return nil, err
	}
	return e, nil
}

// Wait parks the goroutine until the epoll descriptor is itself readable.
func (e *epoll) Wait(timeout time.Duration) (woken bool) {
	if timeout != 0 {
		var deadline time.Time
		if timeout > 0 {
			deadline = time.Now().Add(timeout)
		}
		// Set, then look: a Wake that we miss will overwrite the deadline.
		e.self.SetReadDeadline(deadline)
		if !e.woken.Load() && e.raw.Read(e.poll) == nil {
			return e.woken.Swap(false)
		}
	}
	e.poll(0)
	return e.woken.Swap(false)
}

// Wake ends a Wait by moving its deadline into the past.
func (e *epoll) Wake() {
	if !e.woken.Swap(true) {
		e.self.SetReadDeadline(time.Unix(1, 0))
	}
}

// poll collects the events that are ready, and reports whether there are any.
// It never sleeps.
func (e *epoll) poll(uintptr) bool {
	for {
		n, err := unix.EpollWait(e.fd, e.events[:], 0)
		if err == nil {
			e.found = n
			return n > 0
		} else if err != unix.EINTR {
			panic(os.NewSyscallError("sockets: epoll_wait", err))
		}
	}
}

// Dispatch gives each file that is ready one turn.
func (e *epoll) Dispatch() {
	for _, event := range e.events[:e.found] {
		id := ID{handles.Handle(event.Fd), uint32(event.Pad)}
		if owner := e.network.find(id); owner != nil && owner.file != nil {
			owner.file.(*epollFile).ready(mask(event.Events))
		}
	}
	e.found = 0
}

// close implements backend.
func (e *epoll) close() error { return e.self.Close() }
