package main

import (
	"context"
	"log/slog"
	"runtime"
	"sync"
	"time"

	proto "github.com/asynkron/protoactor-go/actor"

	"example.com/looptolog/chapters/actors"
)

const (
	actorMailbox  = 1024
	actorMessages = 1_024_000
	actorTrips    = 256_000
	actorPairs    = 64
	idleActors    = 100_000

	oneWayWork      = "A message, one way"
	roundTripWork   = "A round trip, one pair"
	manyPairsWork   = "A round trip, 64 pairs at once"
	actorCallWork   = "A round trip by `Call` and `Reply`"
	idleActorWork   = "An idle actor, of 100,000"
	actorAllocsWork = "Allocations in a round trip"

	channels   = "channels"
	protoactor = "protoactor"
)

var actorSuite = suite{
	name: "Actors",
	rows: []row{
		{work: oneWayWork, unit: "ns", peers: []goal{{protoactor, 2}, {channels, level}}},
		{work: roundTripWork, unit: "ns", peers: []goal{{channels, 4}}},
		{work: manyPairsWork, unit: "ns", peers: []goal{{channels, 0}}},
		{work: actorCallWork, unit: "ns"},
		{work: idleActorWork, unit: "B", peers: []goal{{channels, 0}, {protoactor, 0}}},
		{work: actorAllocsWork, exact: true},
	},
	entrants: []entrant{
		{ours, func(string) (readings, error) {
			sys := actors.New(actors.Config{Mailbox: actorMailbox, Modules: benchModules})
			defer sys.Wait(context.Background())
			defer sys.Close()
			cast := ourCast{sys}
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			timeTrips(1, cast.pair)
			runtime.ReadMemStats(&after)
			return readings{
				actorAllocsWork: float64((after.Mallocs - before.Mallocs) / actorTrips),
				oneWayWork:      timeOneWay(cast.sink),
				roundTripWork:   timeTrips(1, cast.pair),
				manyPairsWork:   timeTrips(actorPairs, cast.pair),
				actorCallWork:   timeTrips(1, cast.caller),
				idleActorWork:   weighIdle(cast.sink),
			}, nil
		}},
		{channels, func(string) (readings, error) {
			return readings{
				oneWayWork:    timeOneWay(channelSink(actorMailbox)),
				roundTripWork: timeTrips(1, channelPair),
				manyPairsWork: timeTrips(actorPairs, channelPair),
				idleActorWork: weighIdle(channelSink(0)),
			}, nil
		}},
		{protoactor, func(string) (readings, error) {
			sink := protoSink()
			return readings{oneWayWork: timeOneWay(sink), idleActorWork: weighIdle(sink)}, nil
		}},
	},
}

// A sinkMaker starts an actor that calls got for each message. Its send waits for room.
type sinkMaker func(got func()) (send func())

// A pairMaker starts two actors, which pass a message to and fro n times.
type pairMaker func(n int, done func())

// ball is the body of every message.
var ball any = new(int)

// timeOneWay returns the nanoseconds for a message, until the last is handled.
func timeOneWay(sink sinkMaker) float64 {
	left, done := actorMessages, make(chan struct{})
	send := sink(func() {
		if left--; left == 0 {
			close(done)
		}
	})
	runtime.GC()
	began := time.Now()
	for range actorMessages {
		send()
	}
	<-done
	return float64(time.Since(began)) / actorMessages
}

// timeTrips returns the nanoseconds for a round trip, shared among some pairs.
func timeTrips(pairs int, start pairMaker) float64 {
	var all sync.WaitGroup
	all.Add(pairs)
	runtime.GC()
	began := time.Now()
	for range pairs {
		start(actorTrips/pairs, all.Done)
	}
	all.Wait()
	return float64(time.Since(began)) / actorTrips
}

// weighIdle returns the heap and stack of an actor that has had one message.
func weighIdle(sink sinkMaker) float64 {
	var all sync.WaitGroup
	got, before := all.Done, heapInUse()
	for range idleActors {
		all.Add(1)
		sink(got)()
	}
	all.Wait()
	defer runtime.KeepAlive(sink)
	return (heapInUse() - before) / idleActors
}

// heapInUse returns the bytes of heap and stack that survive a collection.
func heapInUse() float64 {
	var m runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&m)
	return float64(m.HeapAlloc + m.StackInuse)
}

// ourCast is the book's actors, with their default workers and monitor.
type ourCast struct{ sys *actors.System }

// A benchActor is given its handler as the argument of Spawn.
type benchActor struct {
	actors.Base
	handle func(*actors.Service, actors.Message)
}

var benchModules = map[string]actors.Module{"bench": func() actors.Actor { return new(benchActor) }}

// Init keeps the handler.
func (a *benchActor) Init(_ *actors.Service, arg any) error {
	a.handle = arg.(func(*actors.Service, actors.Message))
	return nil
}

// Handle calls it.
func (a *benchActor) Handle(self *actors.Service, msg actors.Message) { a.handle(self, msg) }

// spawn starts a service with a handler.
func (c ourCast) spawn(handle func(*actors.Service, actors.Message)) actors.Address {
	address, err := c.sys.Spawn("bench", handle)
	accepted(err)
	return address
}

// sink is a sinkMaker.
func (c ourCast) sink(got func()) func() {
	to := c.spawn(func(*actors.Service, actors.Message) { got() })
	return func() {
		err := c.sys.Send(to, ball)
		for ; err == actors.ErrFull; err = c.sys.Send(to, ball) {
			runtime.Gosched()
		}
		accepted(err)
	}
}

// pair is a pairMaker.
func (c ourCast) pair(n int, done func()) {
	pong := c.spawn(func(self *actors.Service, msg actors.Message) { accepted(self.Send(msg.Source, msg.Body)) })
	accepted(c.sys.Send(c.spawn(func(self *actors.Service, msg actors.Message) {
		if n--; n < 0 {
			done()
		} else {
			accepted(self.Send(pong, msg.Body))
		}
	}), ball))
}

// caller is pair with a session for each trip, and no time limit.
func (c ourCast) caller(n int, done func()) {
	pong := c.spawn(func(_ *actors.Service, msg actors.Message) { msg.Reply(msg.Body, nil) })
	accepted(c.sys.Send(c.spawn(func(self *actors.Service, _ actors.Message) {
		var again func(any, error)
		again = func(body any, err error) {
			accepted(err)
			if n--; n < 0 {
				done()
				return
			}
			_, err = self.Call(pong, body, actors.Forever, again)
			accepted(err)
		}
		again(ball, nil)
	}), ball))
}

// channelSink gives each actor a goroutine and a channel. They end with the process.
func channelSink(buffer int) sinkMaker {
	return func(got func()) func() {
		mail := make(chan any, buffer)
		go func() {
			for range mail {
				got()
			}
		}()
		return func() { mail <- ball }
	}
}

// channelPair is two goroutines, with a channel each.
func channelPair(n int, done func()) {
	there, back := make(chan any, 1), make(chan any, 1)
	go func() {
		for body := range there {
			back <- body
		}
	}()
	go func() {
		for range n {
			there <- ball
			<-back
		}
		close(there)
		done()
	}()
}

// protoSink is protoactor, with its default mailbox, which has no bound.
func protoSink() sinkMaker {
	quiet := func(*proto.ActorSystem) *slog.Logger { return slog.New(slog.DiscardHandler) }
	root := proto.NewActorSystem(proto.WithLoggerFactory(quiet)).Root
	return func(got func()) func() {
		to := root.Spawn(proto.PropsFromFunc(func(ctx proto.Context) {
			if ctx.Message() == ball {
				got()
			}
		}))
		return func() { root.Send(to, ball) }
	}
}
