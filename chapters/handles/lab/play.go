// Package lab plays scenarios on a handle table. The plain trace is the one
// that skynet's table gives, unless it names a dead handle.
// docs/scenarios/handles.md has the language.
package lab

import (
	"strconv"

	"example.com/looptolog/chapters/handles"
	"example.com/looptolog/internal/scenario"
)

// Details describe the whole table after each command, so they stop when the
// table or the script is past what anyone could read.
const (
	detailedSlots    = 64
	detailedCommands = 200
)

// A player is one play of a script.
type player struct {
	table *handles.Table[struct{}]
	trace scenario.Trace
	view  *scenario.View
	slots []handles.Handle // as last described
}

// Play plays a script.
func Play(script scenario.Script) (scenario.Trace, error) {
	commands, err := parse(script)
	if err != nil {
		return nil, err
	}
	p := player{table: handles.New(0, func(struct{}) {})}
	p.view = scenario.NewView(p.detail)
	p.view.Key(scenario.Blue, "new")
	p.view.Key(scenario.Green, "moved")
	detailed := true
	for i, c := range commands {
		p.view.At(doers[c.verb])
		if err := p.play(c); err != nil {
			return p.trace, err
		}
		if detailed && (i == detailedCommands || p.table.Size() > detailedSlots) {
			detailed = false
			p.view.Stop()
			p.detail("no", "more", "details")
		} else if detailed {
			p.draw(c)
			p.describe(c)
		}
	}
	return p.trace, nil
}

// play carries out one command, and records the result.
func (p *player) play(c command) error {
	handle := c.handle.String()
	switch c.verb {
	case "register":
		h, err := p.table.Register(struct{}{}, nil)
		if err != nil {
			return err
		}
		p.say("registered", h.String(), "slots", strconv.Itoa(p.table.Size()))
	case "retire":
		if p.table.Retire(c.handle) {
			p.say("retired", handle)
		} else {
			p.say("missing", handle)
		}
	case "lookup":
		if _, ok := p.table.Lookup(c.handle); ok {
			p.say("found", handle)
		} else {
			p.say("missing", handle)
		}
	case "name":
		if p.table.Name(c.handle, c.name) == nil {
			p.say("named", handle, c.name)
		} else {
			p.say("refused", c.name)
		}
	case "find":
		if h, ok := p.table.Find(c.name); ok {
			p.say("found", h.String())
		} else {
			p.say("missing", c.name)
		}
	case "cursor":
		p.table.Seek(c.handle)
	}
	return nil
}

// describe records the parts of the table that a command can change.
func (p *player) describe(c command) {
	slots, cursor := p.table.Layout()
	if c.verb == "register" || c.verb == "retire" {
		words := []string{"cells", "slots"}
		for _, cell := range cells(p.slots, slots) {
			words = append(words, cell.String())
		}
		p.detail(words...)
		p.slots = slots
	}
	if c.verb == "register" || c.verb == "cursor" {
		p.detail("cursor", cursor.String())
	}
	if c.verb == "name" || c.verb == "retire" {
		words := []string{"names"}
		for name, h := range p.table.Names() {
			words = append(words, name, h.String())
		}
		p.detail(words...)
	}
}

// say records a plain event.
func (p *player) say(words ...string) {
	p.trace = append(p.trace, scenario.Event{At: scenario.Untimed, Words: words})
}

// detail records a look inside the table.
func (p *player) detail(words ...string) {
	p.trace = append(p.trace, scenario.Event{At: scenario.Untimed, Detail: true, Words: words})
}
