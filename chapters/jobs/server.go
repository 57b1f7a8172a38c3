package jobs

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"sync/atomic"

	"golang.org/x/net/netutil"

	"example.com/looptolog/chapters/actors"
	"example.com/looptolog/chapters/consumer"
	"example.com/looptolog/chapters/monitor"
	"example.com/looptolog/chapters/pool"
	"example.com/looptolog/chapters/reactor"
	"example.com/looptolog/chapters/sockets"
)

// window is how much of a partition the consumer keeps in memory, and so how
// far it can see past a slow name.
var window = consumer.Size{Records: 4096, Bytes: 16 << 20}

// maxConnections is how many clients are served at once. Others wait.
const maxConnections = 8192

// A Server is all the pieces, joined.
type Server struct {
	config Config
	logID  string

	// A callback should be over at once, and a job within its time limit.
	// So each has a monitor with a period to suit it.
	callbacks, attempts *monitor.Monitor

	network  *sockets.Network
	loop     *monitor.Loop
	listener net.Listener
	http     *http.Server
	console  netip.AddrPort
	source   *sharedSource
	consumer *consumer.Machine // only the loop may use it
	actors   *actors.System
	workers  *pool.Pool

	tasks   sync.Map      // from a ticket to the *attempt that the pool has
	tickets atomic.Uint32 // the latest; a monitor's report gives it back

	failures failures
	starved  consumer.Position // the latest job to meet a shortage; the loop's

	backlog   backlog
	uploading atomic.Int64 // bytes of payload that handlers are holding
	retiring  sync.Mutex   // held to retry or discard a dead letter
	health    health
	trail     trail
	ending
}

// New binds a server's addresses and joins the log's group. Nothing is served
// or run until [Server.Run], which must be called if there is no error.
func New(ctx context.Context, config Config) (_ *Server, err error) {
	if config.Log == nil {
		return nil, errors.New("jobs: the log is nil")
	}
	if err := config.complete(); err != nil {
		return nil, err
	}
	s := &Server{config: config, logID: config.Log.ID(), failures: failures{}}
	s.wanted, s.giveUp = context.WithCancel(context.Background())
	s.callbacks = monitor.New(config.Patience / 2)
	s.attempts = monitor.New(config.Timeout + config.Patience/2)
	if s.network, err = sockets.New(); err != nil {
		return nil, err
	}
	s.loop = s.callbacks.NewLoop("loop", reactor.NewReal(), s.network)
	s.network.Attach(s.loop.Loop)
	if err = s.listen(); err == nil {
		err = s.consume(ctx)
	}
	if err != nil {
		s.closeLoop()
		return nil, err
	}
	s.hire()
	return s, nil
}

// listen puts net/http, and the console if it is wanted, on the loop's sockets.
func (s *Server) listen() (err error) {
	c := &s.config
	if s.listener, err = s.network.NetListen("http", c.Listen); err != nil {
		return fmt.Errorf("cannot listen on %v: %w", c.Listen, err)
	}
	s.http = &http.Server{
		Handler:           s.guard(s.routes()),
		MaxHeaderBytes:    16 << 10,
		ReadHeaderTimeout: c.Patience,
		ReadTimeout:       3 * c.Patience,
		WriteTimeout:      6 * c.Patience,
		IdleTimeout:       6 * c.Patience,
		ErrorLog:          slog.NewLogLogger(c.Logger.Handler(), slog.LevelWarn),
	}
	if !c.Console.IsValid() {
		return nil
	}
	l, err := s.network.Listen("console", c.Console, s.attend)
	if err != nil {
		return fmt.Errorf("cannot open the console on %v: %w", c.Console, err)
	}
	l.Unref()
	s.console = l.Addr()
	return nil
}

// consume has a consumer deliver the log's jobs, once the loop runs.
func (s *Server) consume(ctx context.Context) error {
	if err := s.survey(ctx); err != nil {
		return err
	}
	source, err := s.config.Log.Join(ctx)
	if err != nil {
		return err
	}
	s.source = &sharedSource{Source: source, log: s.config.Log}
	s.consumer, err = consumer.Start(s.loop.Loop, s.source, consumer.Config{
		Handler:    s.deliver,
		Observe:    s.heard,
		Order:      consumer.ByKey,
		Window:     window,
		Parallel:   s.config.Workers,
		Attempts:   math.MaxInt, // judge says when a job has had enough
		Backoff:    s.config.Backoff,
		MaxBackoff: s.config.maxBackoff(),
	})
	return err
}

// hire starts the pool, and an actor for each kind.
func (s *Server) hire() {
	s.workers = pool.New(pool.Config{
		Workers: s.config.Workers,
		Queue:   s.config.Workers, // while a lost partition's jobs wind up
		Monitor: s.attempts,
	})
	modules := map[string]actors.Module{}
	for name, work := range s.config.Kinds {
		modules[name] = func() actors.Actor { return &kind{s: s, work: work} }
	}
	s.actors = actors.New(actors.Config{
		Modules:  modules,
		Weights:  actors.Weights(2),
		Overload: mostWorkers,
		Loop:     s.loop.Loop,
		Monitor:  s.callbacks,
		Warn: func(w actors.Warning) {
			s.config.Logger.Warn("actor", "error", w.Err, "stack", w.Stack)
		},
	})
	s.muster()
}

// Run serves, on the calling goroutine, until [Server.Stop] has done its work.
// The error is nil if every job that began also ended, and was committed.
func (s *Server) Run() error {
	ctx, cancel := context.WithCancel(context.Background())
	var helpers sync.WaitGroup
	defer helpers.Wait()
	defer cancel() // last, so that the monitors see a stop that hangs
	helpers.Go(func() { s.watchCallbacks(ctx) })
	helpers.Go(func() { s.watchAttempts(ctx) })
	helpers.Go(func() { s.keepSurveying(ctx) })
	helpers.Go(func() {
		s.http.Serve(netutil.LimitListener(s.listener, maxConnections))
	})
	s.loop.Run(reactor.Default)
	return s.finish()
}

// Addr returns the address that HTTP is served on.
func (s *Server) Addr() net.Addr { return s.listener.Addr() }

// ConsoleAddr returns the console's address, or the zero one.
func (s *Server) ConsoleAddr() netip.AddrPort { return s.console }

// ask has the loop work something out for another goroutine.
func ask[T any](ctx context.Context, s *Server, fn func() T) (T, error) {
	var nothing T
	answer := make(chan T, 1)
	if err := s.loop.Post(func() { answer <- fn() }); err != nil {
		return nothing, err
	}
	select {
	case result := <-answer:
		return result, nil
	case <-ctx.Done():
		return nothing, ctx.Err()
	}
}
