package lab

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/looptolog/chapters/reactor"
	"example.com/looptolog/internal/diag"
	"example.com/looptolog/internal/scenario"
)

// A command is one parsed instruction of a script.
type command struct {
	at    diag.Pos
	text  string // in a rule, until it is checked
	verb  string
	name  string           // the handle that it makes or acts on
	times [2]time.Duration // a timer's delay and repeat, or how long to be busy
	mode  reactor.Mode     // for run
	when  int              // for on: a callback's number, always or whenClosed
	body  []command        // for on
}

// When a rule runs, besides in one numbered callback.
const (
	always     = 0
	whenClosed = -1
)

var (
	// kinds are the verbs that make a handle.
	kinds = []string{"timer", "idle", "prepare", "check", "async"}

	// acts gives, for each verb that acts on a handle, the kinds that take it.
	acts = map[string][]string{
		"start": kinds[:4], "stop": kinds[:4], "again": {"timer"}, "send": {"async"},
		"ref": kinds, "unref": kinds, "close": kinds,
	}

	// verbs are all the words that can begin a command.
	verbs = slices.Concat(kinds, slices.Collect(maps.Keys(acts)), []string{"busy", "halt", "run"})

	// modes gives the meaning of what may follow run.
	modes = map[string]reactor.Mode{"": reactor.Default, "once": reactor.Once, "nowait": reactor.NoWait}
)

// A parser knows the handles that a script has made so far.
type parser struct {
	scenario.Parser
	kindOf    map[string]string
	unchecked []*command // commands of rules, whose handles may yet be made
}

// parse returns the commands of a script, or its faults.
func parse(script scenario.Script) (commands []command, _ error) {
	p := parser{kindOf: make(map[string]string)}
	for _, text := range p.Lines(script) {
		c := command{at: p.At}
		p.line(&c, text)
		commands = append(commands, c)
	}
	p.checkRules()
	return commands, p.Err()
}

// line parses a command or a rule.
func (p *parser) line(c *command, text string) {
	head, body, isRule := strings.Cut(text, ":")
	if !isRule && strings.Contains(text, ";") {
		p.Faultf(`";" only separates the commands of a rule; give each command a line`)
		return
	}
	switch words, ok := p.Words(head); {
	case !ok:
	case isRule:
		p.rule(c, words, body)
	case slices.Contains(kinds, words[0]):
		p.declare(c, words)
	case words[0] == "run":
		p.run(c, words)
	default:
		p.action(c, words)
	}
}

// declare parses a command that makes a handle.
func (p *parser) declare(c *command, words []string) {
	if !p.Fits(words, "NAME") {
		return
	}
	c.verb, c.name = words[0], words[1]
	if kind, taken := p.kindOf[c.name]; taken {
		p.Faultf("the name %q is taken by an earlier %s handle", c.name, kind)
		return
	}
	p.kindOf[c.name] = c.verb
}

// run parses a command that runs the loop.
func (p *parser) run(c *command, words []string) {
	mode, ok := modes[strings.Join(words[1:], " ")]
	if !ok {
		p.Faultf(`expected "run", "run once" or "run nowait"`)
	}
	c.verb, c.mode = "run", mode
	p.checkRules()
}

// rule parses "on NAME [WHEN]: BODY". The body is left for checkRules.
func (p *parser) rule(c *command, head []string, body string) {
	if len(head) < 2 || len(head) > 3 || head[0] != "on" {
		p.Faultf(`expected "on NAME:", "on NAME 3:" or "on NAME closed:" to begin a rule`)
		return
	}
	c.verb, c.name = "on", head[1]
	p.kind(c)
	if len(head) == 3 {
		if n, err := strconv.Atoi(head[2]); err == nil && n >= 1 {
			c.when = n
		} else if c.when = whenClosed; head[2] != "closed" {
			p.Faultf(`%q is neither "closed" nor the number of a callback, counting from 1`, head[2])
		}
	}
	for text := range strings.SplitSeq(body, ";") {
		if strings.TrimSpace(text) != "" {
			c.body = append(c.body, command{at: c.at, text: text})
		}
	}
	for i := range c.body {
		p.unchecked = append(p.unchecked, &c.body[i])
	}
}

// checkRules parses the bodies of the rules since the last run. No rule can
// fire before a run, so until then it may name a handle that is made later.
func (p *parser) checkRules() {
	for _, c := range p.unchecked {
		p.At = c.at
		if words, ok := p.Words(c.text); ok {
			p.action(c, words)
		}
	}
	p.unchecked = nil
}

// action parses a command that may stand alone or in a rule.
func (p *parser) action(c *command, words []string) {
	c.verb = words[0]
	switch {
	case c.verb == "halt":
		p.Fits(words, "")
	case c.verb == "busy":
		if p.Fits(words, "MS") {
			p.times(c, words[1:])
		}
	case acts[c.verb] != nil:
		p.act(c, words)
	case c.verb == "on":
		p.Faultf(`a rule has a line of its own, in the form "on NAME: COMMAND; COMMAND"`)
	case c.verb == "run":
		p.Faultf("a rule cannot run the loop")
	case slices.Contains(kinds, c.verb):
		p.Faultf("a rule cannot make a handle")
	default:
		p.Unknown(c.verb, slices.Values(verbs))
	}
}

// act parses a command that acts on a handle.
func (p *parser) act(c *command, words []string) {
	form := "NAME"
	if len(words) > 1 {
		c.name = words[1]
		switch kind := p.kind(c); {
		case kind == "":
			return
		case !slices.Contains(acts[c.verb], kind):
			p.Faultf("%q does not apply to the %s handle %q", c.verb, kind, c.name)
			return
		case c.verb == "start" && kind == "timer":
			form = "NAME DELAY [REPEAT]"
		}
	}
	if p.Fits(words, form) {
		p.times(c, words[2:])
	}
}

// kind returns the kind of the handle that c names, or "" if there is none.
func (p *parser) kind(c *command) string {
	return scenario.Named(&p.Parser, "handle", c.name, p.kindOf)
}

// times parses words as milliseconds.
func (p *parser) times(c *command, words []string) {
	for i, word := range words {
		c.times[i] = p.Millis(word, 0, math.MaxInt64)
	}
}
