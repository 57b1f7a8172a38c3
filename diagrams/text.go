package diagrams

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"example.com/looptolog/internal/diag"
)

// A word is a word of a text figure. One that opens with a quote is never a flag.
type word struct {
	text   string
	quoted bool
}

// A line is a line of a text figure that has at least one word.
type line struct {
	at    diag.Pos
	words []word
}

// A form is the grammar of one verb.
type form struct {
	least, most int // how many arguments it takes
	flags       []string
	usage       string
}

// A statement is a line that fits the form of its verb.
type statement struct {
	at   diag.Pos
	verb string
	args []string
	style
}

// arg returns the ith argument, or otherwise if it was left out.
func (s statement) arg(i int, otherwise string) string {
	if i < len(s.args) {
		return s.args[i]
	}
	return otherwise
}

// readLines splits the source into lines of words. It returns none if there
// are too many.
func (f *figure) readLines() (lines []line) {
	at := diag.Pos{File: f.File}
	for text := range strings.Lines(f.Text) {
		at.Line++
		words, closed := split(strings.TrimSpace(text))
		if !closed {
			f.problems.Addf(at, "a quote is not closed")
		}
		if len(words) > 0 {
			lines = append(lines, line{at, words})
		}
		if !f.within(at, len(lines), maxStatements, "statements") {
			return nil
		}
	}
	return lines
}

// split returns the words of a line, less its comment, and whether every quote
// is closed. Between quotes, a backslash keeps the next quote or backslash.
func split(text string) (words []word, closed bool) {
	for text != "" && text[0] != '#' {
		var b strings.Builder
		inside, escaped, rest := false, false, ""
		for i, r := range text {
			if !inside && unicode.IsSpace(r) {
				rest = text[i:]
				break
			}
			switch {
			case escaped:
				escaped = false
				b.WriteRune(r)
			case inside && (strings.HasPrefix(text[i:], `\"`) || strings.HasPrefix(text[i:], `\\`)):
				escaped = true
			case r == '"':
				inside = !inside
			default:
				b.WriteRune(r)
			}
		}
		if words = append(words, word{b.String(), text[0] == '"'}); inside {
			return words, false
		}
		text = strings.TrimSpace(rest)
	}
	return words, true
}

// parse turns lines into statements, leaving out those that make no sense.
func (f *figure) parse(lines []line, forms map[string]form) (statements []statement) {
	for _, l := range lines {
		s := statement{at: l.at, verb: l.words[0].text}
		form, ok := forms[s.verb]
		if !ok {
			verbs := slices.Sorted(maps.Keys(forms))
			f.problems.Addf(s.at, "a line here starts with one of %s%s", strings.Join(verbs, ", "), f.hint(s.verb, verbs...))
			continue
		}
		if f.fill(&s, form, l.words[1:]) {
			statements = append(statements, s)
		}
	}
	return statements
}

// fill sorts words into arguments and flags, and reports whether s is usable.
func (f *figure) fill(s *statement, form form, words []word) bool {
	for _, w := range words {
		key, _, valued := strings.Cut(w.text, "=")
		if valued {
			key += "="
		}
		optional := len(s.args) >= form.least && len(form.flags) > 0 && !w.quoted
		switch {
		case optional && slices.Contains(form.flags, key):
			f.setFlag(s, key, w.text[len(key):])
		case len(s.args) < form.most && !(optional && valued):
			if !f.short(s.at, w.text) {
				return false
			}
			s.args = append(s.args, w.text)
		default:
			f.problems.Addf(s.at, "unexpected %.40q in %s%s", w.text, form.usage, f.hint(key, form.flags...))
			return len(s.args) >= form.least
		}
	}
	if len(s.args) < form.least {
		f.problems.Addf(s.at, "too few words for %s", form.usage)
	}
	return len(s.args) >= form.least
}

// setFlag records one flag.
func (f *figure) setFlag(s *statement, key, value string) {
	switch key {
	case "dashed":
		s.dashed = true
	case "plain":
		s.plain = true
	case "both":
		s.both = true
	case "link=":
		if s.link = value; value == "" {
			f.problems.Addf(s.at, "link= needs a target")
		}
	case "tone=":
		if s.tone = toneOf(value); s.tone == 0 {
			f.problems.Addf(s.at, "a tone is 1, 2, 3 or 4, not %.40q", value)
		}
	}
}

// lookUp returns the number of the box or actor that a statement names.
func (f *figure) lookUp(s statement, arg int, ids *order, placedBy string) (int, bool) {
	n, ok := ids.number[s.args[arg]]
	if !ok {
		f.problems.Addf(s.at, "no %s line has %q%s", placedBy, s.args[arg], f.hint(s.args[arg], ids.names...))
	}
	return n, ok
}
