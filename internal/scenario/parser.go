package scenario

import (
	"iter"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"example.com/looptolog/internal/diag"
)

// What every language has in common.
const (
	mostFaults  = 20   // reported; more than that, and the file is no script
	longestWord = 100  // in bytes, since a trace may repeat a name many times
	mostHinted  = 1000 // names, among which it is worth looking for a near one
)

// A Parser gathers the faults of a script, so that all of it is checked before
// any of it is played. The zero value is ready.
type Parser struct {
	At     diag.Pos // the line that is blamed
	faults diag.List
}

// Faultf records a fault, unless there are enough.
func (p *Parser) Faultf(format string, args ...any) {
	if !p.enough() {
		p.faults.Addf(p.At, format, args...)
	}
}

// enough reports whether it is time to give up.
func (p *Parser) enough() bool { return len(p.faults) == mostFaults }

// Err returns the faults as a [diag.List], or nil if there are none.
func (p *Parser) Err() error { return p.faults.Err() }

// AtMost returns a script if it has no more than n commands, and otherwise
// records a fault and returns none.
func (p *Parser) AtMost(n int, script Script) Script {
	if len(script) <= n {
		return script
	}
	p.At = script[n].Pos
	p.Faultf("a script has at most %d commands; shorten this one, or split it", n)
	return nil
}

// Lines yields the index and text of each line, and blames that line meanwhile.
func (p *Parser) Lines(script Script) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for i, line := range script {
			if p.At = line.Pos; p.enough() || !yield(i, line.Text) {
				return
			}
		}
	}
}

// Commands is Lines for a language that is a list of forms, by verb. It yields
// the words of the lines that fit, and records the faults of the others.
func (p *Parser) Commands(script Script, forms map[string]string) iter.Seq2[int, []string] {
	return func(yield func(int, []string) bool) {
		for i, text := range p.Lines(script) {
			words, ok := p.Words(text)
			if !ok {
				continue
			}
			if form, known := forms[words[0]]; !known {
				p.Unknown(words[0], maps.Keys(forms))
			} else if p.Fits(words, form) && !yield(i, words) {
				return
			}
		}
	}
}

// Words splits some text at its spaces, and reports whether every word is fit
// to be printed in a trace.
func (p *Parser) Words(text string) (words []string, ok bool) {
	words = strings.Fields(text)
	for _, word := range words {
		switch {
		case len(word) > longestWord:
			p.Faultf("a word has at most %d bytes; shorten the one that begins %.20q", longestWord, word)
			return nil, false
		case strings.ContainsFunc(word, unicode.IsControl):
			p.Faultf("%q has a control character in it; take that out", word)
			return nil, false
		}
	}
	return words, true
}

// Unknown records that a word is none of the verbs.
func (p *Parser) Unknown(word string, verbs iter.Seq[string]) {
	if !p.enough() {
		p.Faultf("unknown command %q%s", word, diag.Hint(word, verbs))
	}
}

// Fits reports whether a command has as many words after its verb as a form
// asks for. In a form, [WORD] may be left out, and a last WORD... repeated.
func (p *Parser) Fits(words []string, form string) bool {
	given, slots := len(words)-1, len(strings.Fields(form))
	if given < slots-strings.Count(form, "[") || given > slots && !strings.HasSuffix(form, "...") {
		p.Faultf("expected %q", strings.TrimSpace(words[0]+" "+form))
		return false
	}
	return true
}

// Number reads a whole number within bounds. A bad one counts as the least.
func (p *Parser) Number(word string, least, most int64) int64 {
	n, err := strconv.ParseInt(word, 10, 64)
	if err != nil || n < least || n > most {
		p.Faultf("%q is not a whole number from %d to %d", word, least, most)
		return least
	}
	return n
}

// Day is the milliseconds in a day. No script has room to add up so many of
// them that it would overflow a clock.
const Day = 86_400_000

// Millis is Number for milliseconds. A time that is too long for a Duration,
// about 292 years, becomes the longest Duration.
func (p *Parser) Millis(word string, least, most int64) time.Duration {
	ms := time.Duration(p.Number(word, least, most))
	if ms > math.MaxInt64/time.Millisecond {
		return math.MaxInt64
	}
	return ms * time.Millisecond
}

// Option reads what is left of a command, which must be nothing, a or b.
func (p *Parser) Option(rest []string, a, b string) string {
	word := strings.Join(rest, " ")
	if word != "" && word != a && word != b {
		p.Faultf("%q is neither %q nor %q%s", word, a, b, diag.Hint(word, slices.Values([]string{a, b})))
	}
	return word
}

// Named returns what a script has made under a name. If there is nothing, it
// records a fault, in which what says what was wanted, and returns a zero.
func Named[T any](p *Parser, what, name string, made map[string]T) T {
	found, ok := made[name]
	if !ok && !p.enough() {
		hint := ""
		if len(made) <= mostHinted {
			hint = diag.Hint(name, maps.Keys(made))
		}
		p.Faultf("no %s is named %q%s", what, name, hint)
	}
	return found
}
