package render

import (
	"bytes"
	"slices"
	"strconv"

	"example.com/looptolog/internal/textfile"
	"example.com/looptolog/site/highlight"
	"example.com/looptolog/site/source"
)

// code writes code in any language, in colour.
func (h *page) code(language string, code []byte) {
	done := 0
	for t := range highlight.Tokens(language, code) {
		h.text(code[done:t.Start])
		h.token(t.Tags(), code[t.Start:t.End])
		done = t.End
	}
	h.text(code[done:])
}

// token writes a piece of code that has one colour.
func (h *page) token(tags highlight.Tags, text []byte) {
	h.WriteString(tags.Start)
	h.text(text)
	h.WriteString(tags.End)
}

// plain is the tags of code that has no colour.
var plain highlight.Tags

// strings writes HTML as it is. Code has too many tokens for printf.
func (h *page) strings(html ...string) {
	for _, s := range html {
		h.WriteString(s)
	}
}

// A goWriter writes lines of the book's Go, in colour and with links.
type goWriter struct {
	*page
	// On the file's own page each line has an anchor. In a snippet none has,
	// and local names are not links: the reader can see their definitions.
	ownPage bool
	line    int
	inLine  bool
}

// goLines writes some lines of a Go file.
func (h *page) goLines(f *source.File, lines textfile.Range, ownPage bool) {
	w := goWriter{page: h, ownPage: ownPage, line: lines.First}
	code, base := f.Slice(lines), f.Offset(lines.First)
	next, _ := slices.BinarySearchFunc(f.Links, base, func(l source.Link, offset int) int { return l.Offset - offset })
	done := 0
	for t := range highlight.Tokens("go", code) {
		for next < len(f.Links) && f.Links[next].Offset < base+t.Start {
			next++
		}
		linked := next < len(f.Links) && f.Links[next].Offset == base+t.Start && (ownPage || !f.Links[next].Local)
		tags := t.Tags()
		if !linked && tags == plain {
			continue
		}
		w.span(plain, code[done:t.Start])
		if done = t.End; linked {
			w.link(f.Links[next], code[t.Start:t.End])
		} else {
			w.span(tags, code[t.Start:t.End])
		}
	}
	w.span(plain, code[done:])
}

// span writes text of one colour, which may run over several lines.
func (w *goWriter) span(tags highlight.Tags, text []byte) {
	if !w.ownPage {
		w.token(tags, text)
		return
	}
	for part := range bytes.Lines(text) {
		w.openLine()
		w.token(tags, part)
		if part[len(part)-1] == '\n' {
			w.WriteString("</span>")
			w.line++
			w.inLine = false
		}
	}
}

// openLine starts a line's anchor, if that has not been done.
func (w *goWriter) openLine() {
	if w.ownPage && !w.inLine {
		w.strings(`<span id="L`, strconv.Itoa(w.line), `">`)
		w.inLine = true
	}
}

// link writes an identifier as a link.
func (w *goWriter) link(l source.Link, name []byte) {
	w.openLine()
	if w.WriteString(`<a href="`); l.File != nil {
		w.strings(w.href(l.File.Path), "#L", strconv.Itoa(l.Line))
	} else {
		w.text([]byte(l.Docs))
	}
	if l.Namesake {
		w.WriteString(`" class="namesake`)
	}
	w.WriteString(`">`)
	w.Write(name) // an identifier has nothing to escape
	w.WriteString("</a>")
}
