package sockets_test

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"net/netip"
	"os"
	"sync/atomic"
	"testing"
	"time"

	"example.com/looptolog/chapters/reactor"
	"example.com/looptolog/chapters/sockets"
	"go.uber.org/goleak"
)

// children are what the test program can be asked to be, by SOCKETS_CHILD.
var children = map[string]func(){}

func TestMain(m *testing.M) {
	if name := os.Getenv("SOCKETS_CHILD"); name != "" {
		children[name]()
		return
	}
	goleak.VerifyTestMain(m)
}

var loopback = netip.MustParseAddrPort("127.0.0.1:0")

// patience only turns a hang into a failure.
const patience = 30 * time.Second

// Left alone, the system buffers megabytes for a peer that does not read. With
// these sizes at both ends it takes less than MaxQueued.
const inBuffer, outBuffer = 64 << 10, 32 << 10

// flood is more than those buffers and all of ours can hold together.
const flood = 3 * sockets.MaxQueued

var backends = map[string]func() *sockets.Network{
	"native":   func() *sockets.Network { return must(sockets.New()) },
	"portable": sockets.NewPortable,
}

// must returns v, and panics if there is an error.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// noise is a flood of bytes in which a gap or a swap would show. Tests share
// it, so none may change it.
var noise = func() []byte {
	p := make([]byte, flood)
	rand.NewChaCha8([32]byte{}).Read(p)
	return p
}()

var errGarbled = errors.New("bytes that were not written there")

// drain reads noise from r to its end, and returns how much there was.
func drain(r io.Reader) (n int, err error) {
	p := make([]byte, 32<<10)
	for {
		got, err := r.Read(p)
		if !bytes.HasPrefix(noise[n:], p[:got]) {
			return n, errGarbled
		}
		if n += got; err == io.EOF {
			return n, nil
		} else if err != nil {
			return n, err
		}
	}
}

// A world is a loop with real sockets, whose clock moves only when it is told.
type world struct {
	*testing.T
	*sockets.Network
	loop  *reactor.Loop
	clock reactor.Virtual
	turns int // iterations so far
}

// onBoth runs a test on each back end.
func onBoth(t *testing.T, test func(*world)) {
	for name := range backends {
		t.Run(name, func(t *testing.T) { test(newWorld(t, name)) })
	}
}

// newWorld returns a world that is closed, handles and all, after the test.
func newWorld(t *testing.T, backend string) *world {
	w := &world{T: t, Network: backends[backend]()}
	w.loop = reactor.New(&w.clock, w.Network)
	w.Attach(w.loop)
	t.Cleanup(func() {
		w.closeAll()
		if err := w.Network.Close(); err != nil {
			t.Errorf("with every handle closed, the network should close: %v", err)
		}
	})
	return w
}

// closeAll closes every handle, and runs the loop to its end.
func (w *world) closeAll() {
	for _, h := range w.loop.Handles() {
		h.Close(nil)
	}
	w.until("the loop's end", func() bool { return !w.loop.Alive() })
}

// until runs the loop until done is true.
func (w *world) until(what string, done func() bool) {
	w.Helper()
	var hung atomic.Bool
	defer time.AfterFunc(patience, func() { hung.Store(true); w.loop.Post(func() {}) }).Stop()
	for !done() {
		if hung.Load() || !w.loop.Alive() {
			w.Fatalf("%s never came; the loop is held by:\n%v", what, w.loop.Holders())
		}
		w.turns++
		w.loop.Run(reactor.Once)
	}
}

// aside runs fn, which may block, on a goroutine, and the loop meanwhile.
func (w *world) aside(what string, fn func()) {
	w.Helper()
	request, over := w.loop.Begin(what), false
	go func() {
		defer w.loop.Post(func() { request.End(); over = true })
		fn()
	}()
	w.until(what, func() bool { return over })
}

// pass moves the clock on, and gives the loop time to act on it.
func (w *world) pass(d time.Duration) {
	w.clock.Advance(d)
	defer w.loop.Begin("passing time").End()
	for range 3 {
		w.loop.Run(reactor.NoWait)
	}
}

// reads checks that r has the first n bytes of noise, and then a clean end.
func (w *world) reads(r io.Reader, n int) {
	w.Helper()
	w.aside("the end of the stream", func() {
		if got, err := drain(r); got != n || err != nil {
			w.Errorf("read %d of %d bytes, then %v", got, n, err)
		}
	})
}

// rests checks that the loop sleeps when it has nothing to do.
func (w *world) rests() {
	w.Helper()
	w.turns = 0
	if w.aside("a quiet spell", func() { <-time.After(5 * time.Millisecond) }); w.turns > 10 {
		w.Errorf("the loop went round %d times with nothing to do", w.turns)
	}
}

// dial connects an ordinary client. It leaves with a reset, since a clean end
// would keep a port out of use for a minute, and many runs would use up all.
func (w *world) dial(addr string) *net.TCPConn {
	c := must(net.Dial("tcp", addr)).(*net.TCPConn)
	c.SetDeadline(time.Now().Add(patience))
	c.SetReadBuffer(inBuffer)
	c.SetWriteBuffer(outBuffer)
	w.Cleanup(func() { reset(c) })
	return c
}

// reset closes c with a reset.
func reset(c *net.TCPConn) {
	c.SetLinger(0)
	c.Close()
}

// pair returns an accepted socket, and an ordinary client that is its peer.
func (w *world) pair() (s *sockets.Socket, peer *net.TCPConn) {
	l := must(w.Listen("pair", loopback, func(got *sockets.Socket, err error) { s = must(got, err) }))
	peer = w.dial(l.Addr().String())
	w.until("the connection", func() bool { return s != nil })
	s.SetBuffers(inBuffer, outBuffer)
	l.Close(nil)
	w.pass(0)
	return s, peer
}

// ping checks that an echo server answers on c.
func (w *world) ping(c net.Conn) {
	w.Helper()
	w.aside("an echo", func() {
		c.Write([]byte("ping"))
		got := make([]byte, 4)
		if _, err := io.ReadFull(c, got); err != nil || string(got) != "ping" {
			w.Errorf("the echo was %q, %v", got, err)
		}
	})
}

// is checks an error.
func (w *world) is(what string, got, want error) {
	w.Helper()
	if !errors.Is(got, want) {
		w.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// An inbox collects what a socket reads.
type inbox struct {
	data []byte
	err  error
}

func (in *inbox) take(data []byte, err error) { in.data, in.err = append(in.data, data...), err }
func (in *inbox) ended() bool                 { return in.err != nil }

// An outcome records the calls of a callback.
type outcome struct {
	calls int
	err   error
}

func (o *outcome) set(err error) { o.calls, o.err = o.calls+1, err }
func (o *outcome) known() bool   { return o.calls > 0 }
