package sockets

import (
	"net/netip"

	"golang.org/x/sys/unix"
)

// This file lets the tests have the kernel do what it seldom does.

func (f *epollFile) setBuffers(in, out int) {
	unix.SetsockoptInt(int(f.fd), unix.SOL_SOCKET, unix.SO_RCVBUF, in)
	unix.SetsockoptInt(int(f.fd), unix.SOL_SOCKET, unix.SO_SNDBUF, out)
}

// Descriptor returns the number of a file on epoll.
func (e *endpoint) Descriptor() int { return int(e.file.(*epollFile).fd) }

// JamEpoll has epoll refuse a file that has nothing under way, as it does when
// it has no room. It adds the file behind its back, so the error is EEXIST.
func (e *endpoint) JamEpoll() (undo func()) {
	f := e.file.(*epollFile)
	f.armed = 0
	unix.EpollCtl(f.epoll.fd, unix.EPOLL_CTL_ADD, int(f.fd), new(unix.EpollEvent))
	return func() { unix.EpollCtl(f.epoll.fd, unix.EPOLL_CTL_DEL, int(f.fd), nil) }
}

// FailNextAccept has one call of accept4 return err.
func FailNextAccept(err error) {
	accept4 = func(int, int) (int, unix.Sockaddr, error) {
		accept4 = unix.Accept4
		return -1, nil, err
	}
}

// ConnectToItself starts a connect that was given its own target as its source.
func (n *Network) ConnectToItself(done func(error)) (err error) {
	s, _ := n.newSocket("itself")
	s.dial = new(dial)
	s.promise(1, done)
	s.file, err = n.backend.(*epoll).open(s.id, netip.MustParseAddrPort("127.0.0.1:0"), func(f *epollFile, sa unix.Sockaddr) error {
		unix.Bind(int(f.fd), sa)
		own, _ := unix.Getsockname(int(f.fd))
		return f.connect(own)
	})
	return err
}

// Descriptor returns the number of the epoll instance.
func (n *Network) Descriptor() int { return n.backend.(*epoll).fd }
