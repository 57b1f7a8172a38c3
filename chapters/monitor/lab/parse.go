package lab

import (
	"math"
	"time"

	"example.com/looptolog/internal/scenario"
)

// The limits of a script.
const (
	maxCommands = 10_000
	maxWorkers  = 32
)

// forms gives what follows each verb.
var forms = map[string]string{
	"period": "MS",
	"wait":   "MS",
	"pause":  "MS",
	"worker": "N",
	"begin":  "N SOURCE DESTINATION",
	"end":    "N",
	"cancel": "N",
	"close":  "N",
}

// A command is one line of a script.
type command struct {
	verb, name string
	time       time.Duration
	route      [2]uint32 // source and destination
}

// moves gives the state in which each verb leaves a worker, by the state in
// which it finds it. A move that is missing is not allowed.
var moves = map[string]map[string]string{
	"begin":  {"idle": "busy"},
	"end":    {"busy": "idle"},
	"cancel": {"idle": "idle", "busy": "busy", "closed": "closed"},
	"close":  {"idle": "closed", "busy": "closed"},
}

// A parser knows the state of each worker at the line that it has reached.
type parser struct {
	scenario.Parser
	workers map[string]string
}

// parse returns the commands of a script, or its faults.
func parse(script scenario.Script) (commands []command, _ error) {
	p := parser{workers: make(map[string]string)}
	for i, words := range p.Commands(p.AtMost(maxCommands, script), forms) {
		c := command{verb: words[0]}
		switch c.verb {
		case "period":
			if c.time = p.Millis(words[1], 1, scenario.Day); i > 0 {
				p.Faultf("period must be the first command")
			}
		case "wait", "pause":
			c.time = p.Millis(words[1], 0, scenario.Day)
		case "worker":
			c.name = words[1]
			p.declare(c.name)
		default:
			c.name = words[1]
			p.move(c)
			for i, word := range words[2:] {
				c.route[i] = uint32(p.Number(word, 0, math.MaxUint32))
			}
		}
		commands = append(commands, c)
	}
	return commands, p.Err()
}

// declare makes a worker.
func (p *parser) declare(name string) {
	switch {
	case p.workers[name] != "":
		p.Faultf("there is already a worker named %q", name)
	case name == process:
		p.Faultf("a worker cannot be named %q", process)
	case len(p.workers) == maxWorkers:
		p.Faultf("a script has at most %d workers", maxWorkers)
	default:
		p.workers[name] = "idle"
	}
}

// move changes a worker's state, if the command is one that it allows.
func (p *parser) move(c command) {
	state := scenario.Named(&p.Parser, "worker", c.name, p.workers)
	if next, allowed := moves[c.verb][state]; allowed {
		p.workers[c.name] = next
	} else if state != "" {
		p.Faultf("%s cannot %s: it is %s", c.name, c.verb, state)
	}
}
