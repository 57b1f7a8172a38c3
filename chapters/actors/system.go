package actors

import (
	"cmp"
	"context"
	"maps"
	"sync"
	"time"

	"example.com/looptolog/chapters/handles"
	"example.com/looptolog/chapters/monitor"
	"example.com/looptolog/chapters/reactor"
	"example.com/looptolog/chapters/refcount"
)

// A Config describes a system. Every field but Modules has a default.
type Config struct {
	Modules  map[string]Module // what Spawn can make, by name
	Weights  []int             // a worker for each; by default Weights(8)
	Mailbox  int               // the length at which one refuses; 16,384
	Overload int               // the length above which one warns; 1,024

	// Loop runs the timeouts, and the callbacks of System.Call. The caller
	// runs it, and the system keeps it alive until it has closed. If it is
	// nil, the system runs a loop of its own.
	Loop *reactor.Loop

	// Monitor watches the workers, and the caller runs it. If it is nil, the
	// system has one with a period of five seconds, which reports to Warn
	// and rests while every worker is asleep.
	Monitor *monitor.Monitor

	// Warn may be called from many goroutines at once, with no lock held. It
	// must not block or panic. By default warnings go to log/slog.
	Warn func(Warning)
}

// A System is some services, and the workers that run them.
type System struct {
	// These never change.
	config Config
	table  *handles.Table[*Service] // written only under mu
	open   context.Context          // done once closed is true
	over   context.Context          // done once live is 0 as well
	shut   context.CancelCauseFunc  // cancels open
	end    context.CancelFunc       // cancels over
	crew   sync.WaitGroup           // our goroutines
	gone   chan struct{}            // closed after the last of them
	astir  chan struct{}            // has room for one: a worker has woken

	hold *refcount.Request // keeps the loop alive; the loop's alone

	mu sync.Mutex // never held while the caller's code runs
	scheduler
	sleepers sleepers
	session  Session // the latest to be issued
	live     int     // services, from before create until after Release
	closed   bool    // once it is true, live never rises
}

// New starts a system. It panics if a limit is negative or the loop is closed.
func New(config Config) *System {
	ownLoop, ownMonitor := config.Loop == nil, config.Monitor == nil
	if ownMonitor {
		config.Monitor = monitor.New(5 * time.Second)
	}
	if ownLoop {
		clock := reactor.NewReal()
		config.Loop = reactor.New(clock, clock)
	}
	sys, workers := NewManual(config, nil)
	for _, w := range workers {
		sys.crew.Go(w.serve)
	}
	if ownMonitor {
		sys.crew.Go(sys.patrol)
	}
	if ownLoop {
		sys.crew.Go(func() { config.Loop.Run(reactor.Default) })
	}
	return sys
}

// NewManual returns a system that has no goroutines, for a lab. The caller
// steps the workers and runs the loop, which it must supply. Unless it is nil,
// observer is told of each turn as it begins, and must not call the system.
func NewManual(config Config, observer func(Turn)) (*System, []*Worker) {
	sys := &System{config: config.complete(), gone: make(chan struct{})}
	sys.astir = make(chan struct{}, 1)
	sys.table = handles.New(0, (*Service).destroy)
	sys.open, sys.shut = context.WithCancelCause(context.Background())
	sys.over, sys.end = context.WithCancel(context.Background())
	sys.sleepers.cond.L, sys.observer = &sys.mu, observer
	sys.post(func() { sys.hold = sys.config.Loop.Begin("actors") })

	var workers []*Worker
	for i, weight := range sys.config.Weights {
		workers = append(workers, &Worker{sys: sys, index: i, weight: weight})
	}
	return sys, workers
}

// complete checks a configuration, and fills in its defaults.
func (c Config) complete() Config {
	switch {
	case c.Mailbox < 0 || c.Overload < 0:
		panic("actors: Mailbox and Overload must not be negative")
	case c.Loop == nil:
		panic("actors: NewManual needs a loop")
	}
	c.Modules = maps.Clone(c.Modules)
	c.Mailbox, c.Overload = cmp.Or(c.Mailbox, 16_384), cmp.Or(c.Overload, 1024)
	if len(c.Weights) == 0 {
		c.Weights = Weights(8)
	}
	if c.Warn == nil {
		c.Warn = Warning.log
	}
	return c
}

// post has fn run on the loop. Once our first post is in, that cannot close
// until we let go of it, which is after every call has ended.
func (sys *System) post(fn func()) {
	if err := sys.config.Loop.Post(fn); err != nil {
		panic("actors: " + err.Error())
	}
}
