package render

import (
	"errors"
	"fmt"
	"html/template"
	"path"
	"strings"

	"github.com/yuin/goldmark/ast"

	"example.com/looptolog/internal/textfile"
	"example.com/looptolog/site/highlight"
	"example.com/looptolog/site/markup"
	"example.com/looptolog/site/resolve"
	"example.com/looptolog/site/route"
)

// directive writes what a directive stands for.
func (p *prose) directive(n ast.Node, entering bool) {
	block := p.doc.Blocks[n.(*markup.Directive)]
	if figure, ok := block.(resolve.Figure); ok {
		p.figure(figure, entering)
		return
	}
	if !entering {
		return
	}
	switch block := block.(type) {
	case resolve.Listings:
		p.snippet(block)
	case resolve.Example:
		p.example(block)
	case resolve.Scenario:
		p.scenario(block)
	case resolve.Text:
		p.printf(`<div class="listing"><p class="label">%s</p>`, block.Path)
		p.pre(strings.TrimPrefix(path.Ext(block.Path), "."), block.Text)
		p.printf("</div>\n")
	case resolve.Table:
		p.borrowed(block)
	case resolve.Lab:
		p.printf(`<div class="lab" data-lab="%s" hidden></div>`+"\n", block.ID)
	case resolve.Core:
		p.core(block)
	case resolve.ExerciseTable:
		p.exerciseTable()
	case resolve.StuckNotes:
		p.stuckNotes()
	case resolve.SymbolIndex:
		p.symbolIndex()
	}
}

// borrowed writes another document's table.
func (p *prose) borrowed(t resolve.Table) {
	p.err = errors.Join(p.err, p.site.prose(p.page, p.site.Pages[t.Doc.Path], t.Node))
}

// figure writes a drawing, and opens or closes its caption. A chart's table
// follows in a fold.
func (p *prose) figure(f resolve.Figure, entering bool) {
	if !entering {
		p.printf("</figcaption></figure>\n")
		if f.Data != nil {
			p.printf(`<details class="data"><summary>The figures</summary>`)
			p.borrowed(*f.Data)
			p.printf("</details>\n")
		}
		return
	}
	name := fmt.Sprint(f.Number)
	if c := p.doc.Chapter; c != nil && c.Number > 0 {
		name = fmt.Sprintf("%d.%d", c.Number, f.Number)
	}
	p.printf(`<figure><div class="scroll" tabindex="0">%s</div><figcaption><b>Figure %s</b> `, template.HTML(f.SVG), name)
}

// pre writes a block of code. It can take the focus, so that keys scroll it.
func (h *page) pre(language string, code []byte) {
	h.printf(`<pre tabindex="0"><code>`)
	h.code(language, code)
	h.printf("</code></pre>")
}

// listing writes Go from one file, under a label that leads there.
func (p *prose) listing(l resolve.Listing) {
	p.printf(`<p class="label"><a href="%s">%s</a></p>`, route.Line(l.File.Path, l.Symbols[0].Line), l.File.Path)
	p.printf(`<pre tabindex="0"><code>`)
	for i, lines := range l.Ranges {
		if i > 0 && len(l.Symbols) > 1 {
			p.printf("\n")
		}
		p.goLines(l.File, trimBlank(l.File.File, lines), false)
	}
	p.printf("</code></pre>")
}

// trimBlank drops the blank lines at both ends of a range.
func trimBlank(f *textfile.File, r textfile.Range) textfile.Range {
	blank := func(line int) bool { return f.Offset(line+1)-f.Offset(line) == len("\n") }
	for r.First <= r.Last && blank(r.First) {
		r.First++
	}
	for r.First <= r.Last && blank(r.Last) {
		r.Last--
	}
	return r
}

// example writes an example, how to run it, and what it prints.
func (p *prose) example(e resolve.Example) {
	p.printf(`<div class="listing">`)
	if e.HideCode {
		s := e.Code.Symbols[0]
		p.printf(`<p class="label"><a href="%s">%s</a></p>`, route.Line(s.File.Path, s.Line), s.File.Path)
	} else {
		p.listing(e.Code)
	}
	p.printf(`<div class="output"><p class="label">output</p>`)
	p.pre("", []byte(e.Output))
	p.printf("</div>")
	p.command(e.Command)
	p.printf("</div>\n")
}

// scenario writes a script beside its trace.
func (p *prose) scenario(s resolve.Scenario) {
	p.printf(`<div class="listing"><div class="pair"><div><p class="label">%s</p>`, path.Base(s.Script.Path))
	p.pre(highlight.Script, s.Script.Text)
	p.printf(`</div><div class="output"><p class="label">trace</p>`)
	p.pre("", s.Trace.Text)
	p.printf("</div></div>")
	p.command(s.Command)
	p.printf("</div>\n")
}

// command writes the command that reproduces an output, if there is one.
func (p *prose) command(line string) {
	if line != "" {
		p.printf(`<p class="command"><code>%s</code></p>`, line)
	}
}

// core writes the list of a chapter's core files.
func (p *prose) core(files resolve.Core) {
	lines := 0
	for _, f := range files {
		lines += f.LineCount()
	}
	p.printf(`<p class="core"><b>The core, %d lines</b>`, lines)
	for _, f := range files {
		p.printf(` <a href="%s">%s</a>`, pageOf(f.Path), path.Base(f.Path))
	}
	p.printf("</p>\n")
}
