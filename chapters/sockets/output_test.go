package sockets_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"example.com/looptolog/chapters/reactor"
	"example.com/looptolog/chapters/sockets"
	"example.com/looptolog/internal/scenario"
	"example.com/looptolog/internal/scenario/scenariotest"
)

func TestWritesCallBackOnceInOrderAndNeverInline(t *testing.T) {
	for seed := range uint64(12) {
		onBoth(t, func(w *world) {
			dice := rand.New(rand.NewPCG(seed, 0))
			s, peer := w.pair()
			var arrived int
			ended := make(chan error, 1)
			go func() { n, err := drain(peer); arrived = n; ended <- err }()

			var accepted, called, offset, safe int
			var inCall, failed, closed bool
			for range 60 {
				n, turn := min(dice.IntN(1<<dice.IntN(18)), flood-offset), accepted
				p, end := slices.Clone(noise[offset:offset+n]), offset+n
				inCall = true
				err := s.Write(p, func(err error) {
					if inCall || closed || called != turn || failed && err == nil && n > 0 {
						w.Errorf("seed %d: write %d got %v as callback %d; inline %v, after close %v", seed, turn, err, called, inCall, closed)
					}
					if called, failed = called+1, failed || err != nil; err == nil {
						safe = end
					}
				})
				inCall = false
				if clear(p); err == nil {
					accepted, offset = accepted+1, end
				}
				if dice.IntN(4) == 0 {
					w.loop.Run(reactor.NoWait)
				}
			}
			if seed%2 == 0 {
				w.until("every callback", func() bool { return called == accepted })
			}
			inCall = true
			s.Close(func() { closed = true })
			inCall = false
			w.until("the close", func() bool { return closed })
			if err := <-ended; called != accepted || err == errGarbled || !failed && arrived != safe {
				w.Errorf("seed %d: %d of %d writes called back, and the peer read %d bytes of %d, then %v", seed, called, accepted, arrived, safe, err)
			}
		})
	}
}

func TestAFullQueueRefusesAndRecovers(t *testing.T) {
	onBoth(t, func(w *world) {
		s, peer := w.pair()
		var last outcome
		sent, owed, piece := 0, 0, noise[:10_000]
		for s.Write(piece, func(error) { owed -= len(piece) }) == nil {
			if sent, owed = sent+len(piece), owed+len(piece); sent > flood {
				w.Fatal("the queue has no bound")
			}
			w.pass(0)
		}
		if owed > sockets.MaxQueued || owed < sockets.MaxQueued-len(piece) {
			w.Errorf("Write refused with %d bytes queued; the bound is %d", owed, sockets.MaxQueued)
		}
		w.aside("the peer's reading", func() { io.CopyN(io.Discard, peer, int64(sent)) })
		w.until("an empty queue", func() bool { return owed == 0 })
		w.is("Write", s.Write(piece, nil), nil)
		w.is("CloseWrite", s.CloseWrite(last.set), nil)
		w.is("a second CloseWrite", s.CloseWrite(last.set), sockets.ErrShut)
		w.is("Write after CloseWrite", s.Write(piece, nil), sockets.ErrShut)
		w.reads(peer, len(piece)) // so the refused writes left nothing
		w.until("the half-close", last.known)
	})
}

func TestAChainOfWritesLetsTheLoopGoRound(t *testing.T) {
	onBoth(t, func(w *world) {
		s, _ := w.pair()
		var again func(error)
		n := 0
		again = func(error) { n++; s.Write([]byte("x"), again) }
		again(nil)
		if w.loop.Run(reactor.Once); n > 20 {
			w.Errorf("%d writes ran in one iteration", n)
		}
	})
}

func TestTheWriteDeadlineCutsOffAPeerThatNeverReads(t *testing.T) {
	onBoth(t, func(w *world) {
		s, peer := w.pair()
		var wrote outcome
		s.SetWriteDeadline(0)
		w.pass(0)
		w.is("Write after the deadline", s.Write(nil, nil), os.ErrDeadlineExceeded)
		s.SetWriteDeadline(time.Second)
		w.is("Write after a new deadline", s.Write(noise, wrote.set), nil)
		if w.pass(time.Second - 1); wrote.known() {
			w.Fatalf("the write ended early, with %v", wrote.err)
		}
		w.pass(1)
		w.is("the write", wrote.err, os.ErrDeadlineExceeded)
		s.SetWriteDeadline(reactor.Forever)
		w.is("Write after a gap", s.Write(nil, nil), os.ErrDeadlineExceeded)
		s.Close(nil)
		if _, err := io.Copy(io.Discard, peer); err == nil {
			w.Error("the peer saw a clean end to a stream that was cut short")
		}
		if w.pass(0); wrote.calls != 1 {
			w.Errorf("the write called back %d times", wrote.calls)
		}
	})
}

func TestARefusedConnectFailsWhatWaitedForIt(t *testing.T) {
	onBoth(t, func(w *world) {
		holder, _ := w.pair() // keeps other programs off the closed listener's port
		addr := holder.Addr().String()
		var connected, wrote outcome
		var in inbox
		s := must(w.Connect("c", addr, connected.set))
		s.Write([]byte("x"), wrote.set)
		s.Read(in.take)
		w.until("the refusal", in.ended)
		if connected.err == nil || wrote != connected || in.err != connected.err || s.Closing() {
			w.Errorf("connect %v, write %v, read %v; want one error for all, and an open handle", connected, wrote, in.err)
		}
	})
}

func TestAConnectCanBeGivenUp(t *testing.T) {
	for _, host := range []string{"127.0.0.1", "slow.test"} {
		onBoth(t, func(w *world) {
			w.SetLookUp(func(ctx context.Context, _, _ string) ([]netip.Addr, error) {
				<-ctx.Done()
				return []netip.Addr{loopback.Addr()}, nil
			})
			l := must(w.Listen("echo", loopback, echo))
			address := fmt.Sprint(host, ":", l.Addr().Port())
			var closed, late outcome
			must(w.Connect("closed", address, closed.set)).Close(nil)
			w.until("the connect's callback", closed.known)
			w.is("a connect that was closed", closed.err, net.ErrClosed)
			if host == "slow.test" {
				must(w.Connect("late", address, late.set)).SetWriteDeadline(time.Second)
				w.ping(w.dial(l.Addr().String())) // the lookup does not block the loop
				w.pass(time.Second)
				w.is("a connect past its deadline", late.err, os.ErrDeadlineExceeded)
			}
		})
	}
}

func TestEachAddressOfANameIsTried(t *testing.T) {
	onBoth(t, func(w *world) {
		unknown := errors.New("no such host")
		w.SetLookUp(func(_ context.Context, _, host string) ([]netip.Addr, error) {
			if host != "two.test" {
				return nil, unknown
			}
			return []netip.Addr{netip.IPv6Loopback(), loopback.Addr()}, nil
		})
		port := must(w.Listen("echo", loopback, echo)).Addr().Port()
		for host, want := range map[string]error{"two.test": nil, "none.test": unknown} {
			var connected outcome
			must(w.Connect("c", fmt.Sprint(host, ":", port), connected.set))
			w.until("the connect", connected.known)
			w.is(host, connected.err, want)
		}
	})
}

// The scenarios run on a real connection, whose peer never reads. Their words
// are connect, write NAME BYTES, shut, close, and await NAME, which runs the
// loop until NAME has called back.
func TestScenarios(t *testing.T) {
	for backend := range backends {
		scenariotest.Golden(t, "testdata", func(script scenario.Script) (scenario.Trace, error) {
			return play(newWorld(t, backend), script), nil
		})
	}
}

// play plays a scenario. Its details have a cell for each call so far.
func play(w *world, script scenario.Script) (trace scenario.Trace) {
	say := func(format string, args ...any) {
		trace = append(trace, scenario.ParseEvent(fmt.Sprintf(format, args...)))
	}
	var cells []string
	var s *sockets.Socket
	call := func(name string, start func(done func(error)) error) {
		i := len(cells)
		if err := start(func(err error) {
			if cells[i] = name + "/2"; err != nil {
				cells[i] = name + "/4"
				say("%s failed", name)
			} else {
				say("%s done", name)
			}
		}); err != nil {
			say("%s refused", name)
			return
		}
		cells = append(cells, name+"/3")
		say("%s accepted", name)
	}
	say("~ key 3 owed a callback")
	say("~ key 2 called with nil")
	say("~ key 4 called with an error")
	for _, line := range script {
		switch words := strings.Fields(line.Text); words[0] {
		case "connect":
			l := must(w.Listen("deaf", loopback, func(peer *sockets.Socket, _ error) { peer.SetBuffers(inBuffer, outBuffer) }))
			call("connect", func(done func(error)) (err error) {
				s, err = w.Connect("s", l.Addr().String(), func(err error) {
					s.SetBuffers(inBuffer, outBuffer)
					done(err)
				})
				return err
			})
		case "write":
			call(words[1], func(done func(error)) error { return s.Write(noise[:must(strconv.Atoi(words[2]))], done) })
		case "shut":
			call("shut", s.CloseWrite)
		case "close":
			call("close", func(done func(error)) error { return s.Close(func() { done(nil) }) })
		case "await":
			say("~ cells queue %s", strings.Join(cells, " "))
			w.until(words[1], func() bool { return !slices.Contains(cells, words[1]+"/3") })
			say("~ cells queue %s", strings.Join(cells, " "))
		default:
			w.Fatalf("%v: unknown word %q", line.Pos, words[0])
		}
	}
	return trace
}
