package lab

import (
	"strconv"
	"strings"

	"example.com/looptolog/chapters/handles"
	"example.com/looptolog/internal/scenario"
)

// maxCursors limits the cursor commands in a script. Each can send the next
// registration on a walk past every slot.
const maxCursors = 1000

// forms gives what follows each verb.
var forms = map[string]string{
	"register": "",
	"retire":   "HANDLE",
	"lookup":   "HANDLE",
	"name":     "HANDLE NAME",
	"find":     "NAME",
	"cursor":   "HANDLE",
}

// A command is one parsed line of a script.
type command struct {
	verb   string
	handle handles.Handle
	name   string
}

// parse returns the commands of a script, or its faults.
func parse(script scenario.Script) (commands []command, _ error) {
	p, cursors := new(scenario.Parser), 0
	for _, words := range p.Commands(script, forms) {
		c, form := command{verb: words[0]}, forms[words[0]]
		if strings.HasPrefix(form, "HANDLE") {
			c.handle = parseHandle(p, words[1])
		}
		if strings.HasSuffix(form, "NAME") {
			c.name = words[len(words)-1]
		}
		if c.verb == "cursor" {
			if cursors++; c.handle.Node() != 0 || c.handle.ID() == 0 {
				p.Faultf("the cursor %v is out of range: ids run from :00000001 to %v", c.handle, handles.Handle(handles.MaxID))
			} else if cursors == maxCursors+1 {
				p.Faultf("a script moves the cursor at most %d times", maxCursors)
			}
		}
		commands = append(commands, c)
	}
	return commands, p.Err()
}

// parseHandle reads a handle in the form in which one is printed. A bad one
// counts as the first.
func parseHandle(p *scenario.Parser, word string) handles.Handle {
	digits, marked := strings.CutPrefix(word, ":")
	n, err := strconv.ParseUint(digits, 16, 32)
	if !marked || len(digits) != 8 || err != nil {
		p.Faultf("%q is not a handle, which is a colon and eight hex digits, such as :0000002a", word)
		return 1
	}
	return handles.Handle(n)
}
