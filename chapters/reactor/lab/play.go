// Package lab plays scenarios on the reactor, in virtual time. The plain trace
// of a scenario is the one that libuv 1.52.1 gives for it.
package lab

import (
	"errors"

	"example.com/looptolog/chapters/reactor"
	"example.com/looptolog/internal/diag"
	"example.com/looptolog/internal/scenario"
)

// What a scenario may do before it is ended.
const (
	maxCallbacks = 200
	maxObeyed    = 100_000 // commands of rules: each callback may repeat a whole script
)

// A callback cannot return from Run, so a scenario that has to end in one
// panics with one of these, or with [reactor.ErrBlocked].
var (
	errLimit     = errors.New("too many callbacks, or commands in them")
	errEndOfTime = errors.New("the virtual clock has reached its limit of 292 years")
)

// Play plays a script. The details of its trace are the rounds, the phases,
// when the loop was asleep or busy, and the panels of the lab.
func Play(script scenario.Script) (scenario.Trace, error) {
	return PlayWith(script, own)
}

// PlayWith is [Play] through another lens.
func PlayWith(script scenario.Script, lens Lens) (scenario.Trace, error) {
	commands, err := parse(script)
	if err != nil {
		return nil, err
	}
	p := &player{handles: make(map[string]*handle), lens: lens}
	p.loop = reactor.New(p, p)
	p.loop.Observe(p.observe)
	p.view = scenario.NewView(func(words ...string) { p.trace = append(p.trace, p.event(true, words...)) })
	lens.Legend(p.view)
	for _, c := range commands {
		switch p.try(c) {
		case reactor.ErrBlocked:
			p.say("blocked")
			return p.trace, nil
		case errLimit:
			p.say("limit")
			return p.trace, nil
		case errEndOfTime:
			return p.trace, diag.Errorf(c.at, "%v", errEndOfTime)
		}
	}
	return p.trace, nil
}

// A player is one play of a script.
type player struct {
	recorder
	loop      *reactor.Loop
	lens      Lens
	view      *scenario.View
	phase     reactor.Phase // the latest to begin
	handles   map[string]*handle
	callbacks int
	obeyed    int
}

// A handle is a handle of the loop, with what the script has said about it.
type handle struct {
	*reactor.Handle
	timer   *reactor.Timer // one of these three is set
	watcher *reactor.Watcher
	async   *reactor.Async

	name  string
	fire  func() // its callback
	calls int
	rules []command
}

// try carries out a line of the script, and returns what ended the scenario,
// if anything did.
func (p *player) try(c command) (end error) {
	defer func() {
		switch r := recover(); r {
		case nil:
		case reactor.ErrBlocked, errLimit, errEndOfTime:
			end = r.(error)
			p.endRound()
		default:
			panic(r)
		}
	}()
	p.do(c)
	return nil
}

// do carries out one command.
func (p *player) do(c command) {
	p.announce(c)
	switch h := p.handles[c.name]; {
	case c.verb == "run":
		p.run(c.mode)
	case c.verb == "halt":
		p.loop.Stop()
	case c.verb == "busy":
		p.spend("busy", func() { p.Advance(c.times[0]) })
	case c.verb == "on":
		h.rules = append(h.rules, c)
	case h == nil:
		p.declare(c.verb, c.name)
	case p.act(h, c) != nil:
		p.say("refused", c.verb, c.name)
	}
	p.draw()
	p.look()
}

// look gives the probe its turn, at the price of a visit to every handle.
func (p *player) look() {
	if p.afford(len(p.handles)) {
		p.lens.Probe(p.loop, p.detail)
	}
}

// run runs the loop and records what it returned.
func (p *player) run(mode reactor.Mode) {
	result := "done"
	if p.loop.Run(mode) {
		result = "alive"
	}
	p.endRound()
	p.at(doers["run"])
	p.say("returned", result)
}

// watched gives the phase of each kind of watcher.
var watched = map[string]reactor.Phase{"idle": reactor.Idle, "prepare": reactor.Prepare, "check": reactor.Check}

// declare makes a handle.
func (p *player) declare(kind, name string) {
	h := &handle{name: name}
	h.fire = func() {
		h.calls++
		p.callback(h, kind, h.calls)
	}
	switch kind {
	case "timer":
		h.timer = p.loop.NewTimer(name)
		h.Handle = &h.timer.Handle
	case "async":
		h.async = p.loop.NewAsync(name, h.fire)
		h.Handle = &h.async.Handle
	default:
		h.watcher = p.loop.NewWatcher(watched[kind], name)
		h.Handle = &h.watcher.Handle
	}
	p.handles[name] = h
}

// act applies a verb to a handle, and returns the loop's refusal, if any.
func (p *player) act(h *handle, c command) error {
	switch c.verb {
	case "start":
		if h.timer != nil {
			return h.timer.Start(c.times[0], c.times[1], h.fire)
		}
		return h.watcher.Start(h.fire)
	case "stop":
		if h.timer != nil {
			h.timer.Stop()
		} else {
			h.watcher.Stop()
		}
	case "again":
		return h.timer.Again()
	case "send":
		return h.async.Send()
	case "ref":
		h.Ref()
	case "unref":
		h.Unref()
	case "close":
		return h.Close(func() { p.callback(h, "closed", whenClosed) })
	}
	return nil
}

// callback records a callback, and runs the rules that apply to it.
func (p *player) callback(h *handle, what string, when int) {
	if p.callbacks++; p.callbacks > maxCallbacks {
		panic(errLimit)
	}
	p.at(callers[what])
	p.say(what, h.name)
	p.draw()
	for _, rule := range h.rules {
		if rule.when == when || rule.when == always && when != whenClosed {
			for _, c := range rule.body {
				if p.obeyed++; p.obeyed > maxObeyed {
					panic(errLimit)
				}
				p.do(c)
			}
		}
	}
	p.look()
}
