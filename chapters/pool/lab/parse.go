package lab

import (
	"time"

	"example.com/looptolog/internal/scenario"
)

// The limits of a script.
const (
	maxCommands = 10_000
	maxWorkers  = 64
	maxQueue    = 10_000
)

// forms gives what follows each verb.
var forms = map[string]string{
	"pool":   "WORKERS QUEUE",
	"submit": "NAME MS [fails|deaf]",
	"try":    "NAME MS [fails|deaf]",
	"cancel": "NAME",
	"wait":   "MS",
	"drain":  "",
	"stop":   "",
	"counts": "",
}

// A command is one parsed line of a script.
type command struct {
	verb           string
	task           *task         // for submit, try and cancel
	span           time.Duration // for wait
	workers, queue int           // for pool
}

// parse returns the commands of a script, or its faults.
func parse(script scenario.Script) (commands []command, _ error) {
	p, tasks := new(scenario.Parser), make(map[string]*task)
	for i, words := range p.Commands(p.AtMost(maxCommands, script), forms) {
		c := command{verb: words[0]}
		if (c.verb == "pool") != (i == 0) {
			p.Faultf(`"pool %s" must be the first command, and only the first`, forms["pool"])
		}
		switch c.verb {
		case "pool":
			c.workers = int(p.Number(words[1], 1, maxWorkers))
			c.queue = int(p.Number(words[2], 0, maxQueue))
		case "submit", "try":
			name, habit := words[1], p.Option(words[3:], "fails", "deaf")
			if tasks[name] != nil {
				p.Faultf("the name %q is taken by an earlier task", name)
			}
			c.task = &task{name: name, takes: p.Millis(words[2], 1, scenario.Day), fails: habit == "fails", deaf: habit == "deaf"}
			tasks[name] = c.task
		case "cancel":
			c.task = scenario.Named(p, "task", words[1], tasks)
		case "wait":
			c.span = p.Millis(words[1], 1, scenario.Day)
		}
		commands = append(commands, c)
	}
	return commands, p.Err()
}
