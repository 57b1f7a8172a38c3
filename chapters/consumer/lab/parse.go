package lab

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/looptolog/internal/diag"
	"example.com/looptolog/internal/scenario"
)

// forms gives what may follow each verb. A word in capitals stands for a value,
// and the others for themselves.
var forms = map[string]string{
	"partitions": "PARTITIONS", "order": "key|partition", "window": "N", "parallel": "N",
	"commit": "each|DELAY", "attempts": "N", "backoff": "DELAY", "grace": "DELAY", "latency": "MS",
	"append": "PARTITION KEY...", "gap": "PARTITION GAP", "trim": "PARTITION OFFSET",
	"takes": "KEY forever|MS", "fails": "KEY N", "break": "poll|commit|bury N",
	"start": "", "run": "MS", "close": "MS", "crash": "", "expel": "", "rival": "joins|leaves",
}

// ranges gives the least and the most of each sort of number.
var ranges = map[string][2]int{
	"N": {1, 1e6}, "DELAY": {1, 1e6}, "MS": {0, 1e6}, "OFFSET": {0, 1e6}, "GAP": {1, 1000}, "PARTITIONS": {1, 8},
}

// keyShape keeps keys short enough for a figure.
var keyShape = regexp.MustCompile(`^[\pL\pN]{1,8}$`)

// maxCommands is the limit of a script.
const maxCommands = 10_000

// A command is a verb, and arguments that have been checked against its form.
type command struct {
	verb string
	args []string
}

// number returns an argument's value, or 0 if it is a word.
func (c command) number(i int) int {
	n, _ := strconv.Atoi(c.args[i])
	return n
}

// A parser knows how many partitions a script has.
type parser struct {
	scenario.Parser
	partitions int
}

// parse returns a script's commands and how many partitions it has.
func parse(script scenario.Script) (commands []command, partitions int, err error) {
	p := parser{partitions: 1}
	for i, words := range p.Commands(p.AtMost(maxCommands, script), forms) {
		switch c := (command{words[0], words[1:]}); {
		case !p.check(c):
		case c.verb != "partitions":
			commands = append(commands, c)
		case i == 0:
			p.partitions = c.number(0)
		default:
			p.Faultf("partitions must be the first command")
		}
	}
	return commands, p.partitions, p.Err()
}

// check reports whether each argument is what the form asks for, and notes why
// if one is not.
func (p *parser) check(c command) bool {
	slots := strings.Fields(strings.TrimSuffix(forms[c.verb], "..."))
	for i, arg := range c.args {
		choices := strings.Split(slots[min(i, len(slots)-1)], "|")
		if wanted := p.misfit(arg, choices); wanted != nil {
			p.Faultf("%q is not %s%s", arg, strings.Join(wanted, " or "), diag.Hint(arg, slices.Values(literals(choices))))
			return false
		}
	}
	return true
}

// misfit describes the choices, or returns nil if arg is one of them.
func (p *parser) misfit(arg string, choices []string) (wanted []string) {
	for _, choice := range choices {
		bounds, numeric := ranges[choice]
		if choice == "PARTITION" {
			bounds, numeric = [2]int{0, p.partitions - 1}, true
		}
		fits, description := arg == choice, choice
		if numeric {
			n, err := strconv.Atoi(arg)
			fits = err == nil && bounds[0] <= n && n <= bounds[1]
			description = "a whole number from " + strconv.Itoa(bounds[0]) + " to " + strconv.Itoa(bounds[1])
		} else if choice == "KEY" {
			fits, description = keyShape.MatchString(arg), "a key of up to 8 letters and digits"
		}
		if fits {
			return nil
		}
		wanted = append(wanted, description)
	}
	return wanted
}

// literals returns the choices that stand for themselves.
func literals(choices []string) []string {
	return slices.DeleteFunc(slices.Clone(choices), func(c string) bool { return c != strings.ToLower(c) })
}
