package sockets

import (
	"math"
	"net"
	"net/netip"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// fileFlags keep a descriptor from blocking, and from reaching other programs.
const fileFlags = unix.SOCK_NONBLOCK | unix.SOCK_CLOEXEC

// accept4 is a variable so that a test can make it fail.
var accept4 = unix.Accept4

// open makes a file for addr, and closes it again if setUp fails. The options
// are those of Go's net, and accepted sockets inherit them.
func (e *epoll) open(id ID, addr netip.AddrPort, setUp func(*epollFile, unix.Sockaddr) error) (file, error) {
	family, sa, err := toSockaddr(addr)
	if err != nil {
		return nil, err
	}
	fd, err := unix.Socket(family, unix.SOCK_STREAM|fileFlags, 0)
	if err != nil {
		return nil, os.NewSyscallError("socket", err)
	}
	unix.SetsockoptInt(fd, unix.IPPROTO_TCP, unix.TCP_NODELAY, 1)
	unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_KEEPALIVE, 1)
	unix.SetsockoptInt(fd, unix.IPPROTO_TCP, unix.TCP_KEEPIDLE, 15)
	unix.SetsockoptInt(fd, unix.IPPROTO_TCP, unix.TCP_KEEPINTVL, 15)
	unix.SetsockoptInt(fd, unix.IPPROTO_TCP, unix.TCP_KEEPCNT, 9)
	unix.SetsockoptInt(fd, unix.IPPROTO_IPV6, unix.IPV6_V6ONLY, 0) // IPv4 refuses it
	f := &epollFile{epoll: e, id: id, fd: int32(fd)}
	if err := setUp(f, sa); err != nil {
		f.close(false)
		return nil, err
	}
	return f, nil
}

// listen implements backend.
func (e *epoll) listen(id ID, addr netip.AddrPort) (file, error) {
	return e.open(id, addr, (*epollFile).listen)
}

// listen binds and listens. The kernel cuts the backlog to its own limit.
func (f *epollFile) listen(on unix.Sockaddr) error {
	f.listening = true
	unix.SetsockoptInt(int(f.fd), unix.SOL_SOCKET, unix.SO_REUSEADDR, 1)
	if err := unix.Bind(int(f.fd), on); err != nil {
		return os.NewSyscallError("bind", err)
	}
	return os.NewSyscallError("listen", unix.Listen(int(f.fd), math.MaxUint16))
}

// tryAccept accepts the clients that are waiting, for as long as each
// completion leads to another accept, up to acceptBurst.
func (f *epollFile) tryAccept() {
	for range acceptBurst {
		f.want &^= readable
		switch fd, sa, err := accept4(int(f.fd), fileFlags); err {
		case nil:
			client := &epollFile{epoll: f.epoll, fd: int32(fd)}
			f.complete(completion{op: opInput, file: client, peer: fromSockaddr(sa)})
		case unix.EAGAIN, unix.EINTR,
			// These are the troubles of one client, which accept passes on.
			unix.ECONNABORTED, unix.ENETDOWN, unix.EPROTO, unix.ENOPROTOOPT, unix.EHOSTDOWN,
			unix.ENONET, unix.EHOSTUNREACH, unix.EOPNOTSUPP, unix.ENETUNREACH:
			f.accept()
			return
		default:
			f.complete(completion{op: opInput, err: os.NewSyscallError("accept", err)})
		}
		if f.want&readable == 0 {
			return // paused, resting or closed
		}
	}
}

// connect implements backend.
func (e *epoll) connect(id ID, addr netip.AddrPort) (file, error) {
	return e.open(id, addr, (*epollFile).connect)
}

// connect starts to connect. The file is writable when the outcome is known.
func (f *epollFile) connect(to unix.Sockaddr) error {
	f.connecting = true
	switch err := unix.Connect(int(f.fd), to); err {
	case nil, unix.EINPROGRESS, unix.EINTR:
		return f.await(writable)
	default:
		return os.NewSyscallError("connect", err)
	}
}

// finishConnect asks the kernel how the connect went. If nobody is listening,
// it may pick the target as the source, and so connect the socket to itself.
func (f *epollFile) finishConnect() {
	f.connecting = false
	code, err := unix.GetsockoptInt(int(f.fd), unix.SOL_SOCKET, unix.SO_ERROR)
	if err == nil && code != 0 {
		err = unix.Errno(code)
	} else if peer, _ := unix.Getpeername(int(f.fd)); fromSockaddr(peer) == f.local() {
		err = unix.ECONNREFUSED
	}
	f.complete(completion{op: opConnect, file: f, err: os.NewSyscallError("connect", err)})
}

// local implements file.
func (f *epollFile) local() netip.AddrPort {
	sa, _ := unix.Getsockname(int(f.fd))
	return fromSockaddr(sa)
}

// toSockaddr puts an address in the kernel's form. An IPv6 zone is the number
// or the name of an interface.
func toSockaddr(a netip.AddrPort) (family int, sa unix.Sockaddr, err error) {
	if a.Addr().Is4() {
		return unix.AF_INET, &unix.SockaddrInet4{Addr: a.Addr().As4(), Port: int(a.Port())}, nil
	}
	zone := a.Addr().Zone()
	index, err := strconv.Atoi(zone)
	if err != nil && zone != "" {
		link, err := net.InterfaceByName(zone)
		if err != nil {
			return 0, nil, err
		}
		index = link.Index
	}
	return unix.AF_INET6, &unix.SockaddrInet6{Addr: a.Addr().As16(), Port: int(a.Port()), ZoneId: uint32(index)}, nil
}

// fromSockaddr is the reverse of toSockaddr.
func fromSockaddr(sa unix.Sockaddr) netip.AddrPort {
	switch sa := sa.(type) {
	case *unix.SockaddrInet4:
		return netip.AddrPortFrom(netip.AddrFrom4(sa.Addr), uint16(sa.Port))
	case *unix.SockaddrInet6:
		ip := netip.AddrFrom16(sa.Addr)
		if sa.ZoneId != 0 {
			ip = ip.WithZone(strconv.Itoa(int(sa.ZoneId)))
		}
		return netip.AddrPortFrom(ip, uint16(sa.Port))
	}
	return netip.AddrPort{}
}
