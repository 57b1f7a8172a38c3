package lab

import (
	"time"

	"example.com/looptolog/chapters/actors"
	"example.com/looptolog/internal/scenario"
)

// The limits of a script.
const (
	maxCommands = 1000
	maxMessages = 10_000
	maxWorkers  = 32
	maxServices = 32
)

// forms gives what follows each verb.
var forms = map[string]string{
	"workers":  "WEIGHT...",
	"mailbox":  "N",
	"overload": "N",
	"service":  "NAME MS [mute|panics]",
	"send":     "NAME N",
	"call":     "FROM TO [MS]",
	"kill":     "NAME",
	"wait":     "MS",
}

// A plan is a script that has been checked.
type plan struct {
	config   actors.Config
	commands []func(*player)

	scenario.Parser
	services map[string]*service
	messages int
}

// parse returns the plan of a script, or its faults.
func parse(script scenario.Script) (*plan, error) {
	p := &plan{services: make(map[string]*service)}
	p.config.Weights = actors.Weights(1)
	for _, words := range p.Commands(p.AtMost(maxCommands, script), forms) {
		if verb, args := words[0], words[1:]; !p.setting(verb, args) {
			p.commands = append(p.commands, p.command(verb, args))
		} else if len(p.commands) > 0 {
			p.Faultf("%q must come before the first service", verb)
		}
	}
	return p, p.Err()
}

// setting parses a line that configures the system, and reports whether it was one.
func (p *plan) setting(verb string, args []string) bool {
	switch verb {
	case "workers":
		if len(args) > maxWorkers {
			p.Faultf("a script has at most %d workers", maxWorkers)
		}
		p.config.Weights = nil
		for _, word := range args {
			p.config.Weights = append(p.config.Weights, int(p.Number(word, -1, 3)))
		}
	case "mailbox":
		p.config.Mailbox = p.count(args[0])
	case "overload":
		p.config.Overload = p.count(args[0])
	default:
		return false
	}
	return true
}

// command parses any other line.
func (p *plan) command(verb string, args []string) func(*player) {
	switch verb {
	case "service":
		s := p.declare(args[0], p.millis(args[1]), p.Option(args[2:], "mute", "panics"))
		return func(pl *player) { pl.spawn(s) }
	case "send":
		s, n := p.service(args[0]), p.count(args[1])
		if p.messages += n; p.messages > maxMessages && p.messages-n <= maxMessages {
			p.Faultf("a script sends at most %d messages", maxMessages)
		}
		return func(pl *player) { pl.send(s, n) }
	case "call":
		from, to, limit := p.service(args[0]), p.service(args[1]), actors.Forever
		if len(args) == 3 {
			limit = p.millis(args[2])
		}
		return func(pl *player) { pl.call(from, to, limit) }
	case "kill":
		s := p.service(args[0])
		return func(pl *player) { pl.kill(s) }
	}
	span := p.millis(args[0])
	return func(pl *player) { pl.wait(span) }
}

// declare makes a service.
func (p *plan) declare(name string, takes time.Duration, habit string) *service {
	if p.services[name] != nil {
		p.Faultf("the name %q is taken by an earlier service", name)
	} else if len(p.services) == maxServices {
		p.Faultf("a script has at most %d services", maxServices)
	}
	p.services[name] = &service{name: name, takes: takes, habit: habit}
	return p.services[name]
}

// service finds one that has been declared.
func (p *plan) service(name string) *service {
	return scenario.Named(&p.Parser, "service", name, p.services)
}

// millis parses a length of time.
func (p *plan) millis(word string) time.Duration { return p.Millis(word, 1, scenario.Day) }

// count parses a number of messages.
func (p *plan) count(word string) int { return int(p.Number(word, 1, maxMessages)) }
