package sockets

import "golang.org/x/sys/unix"

func (f *epollFile) setBuffers(in, out int) {
	unix.SetsockoptInt(int(f.fd), unix.SOL_SOCKET, unix.SO_RCVBUF, in)
	unix.SetsockoptInt(int(f.fd), unix.SOL_SOCKET, unix.SO_SNDBUF, out)
}
