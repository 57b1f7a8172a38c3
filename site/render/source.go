package render

import (
	"go/doc/comment"
	"path"

	"example.com/looptolog/internal/textfile"
	"example.com/looptolog/site/route"
	"example.com/looptolog/site/source"
	"example.com/looptolog/site/theme"
)

// sourcePage renders a Go file as rows, each a comment and the code that
// follows it.
func (s *site) sourcePage(f *source.File) ([]byte, error) {
	h := newPage(f.Path)
	if s.givenAway(f.Symbols) != nil {
		h.foldSwitch()
	}
	h.printf(`<p class="kicker">%s</p><h1>%s</h1>`+"\n", f.Package.Dir, path.Base(f.Path))

	note, first := "", 1
	for _, c := range f.Comments {
		s.row(h, f, note, textfile.Range{First: first, Last: c.Lines.First - 1})
		note, first = c.Text, c.Lines.Last+1
	}
	s.row(h, f, note, textfile.Range{First: first, Last: f.LineCount()})
	return s.frame(h, theme.Frame{Title: f.Path, Kind: "source", Nav: s.sourceNav(f)})
}

// row writes a note and the lines that it stands beside.
func (s *site) row(h *page, f *source.File, note string, lines textfile.Range) {
	lines = trimBlank(f.File, lines)
	hasCode := lines.First <= lines.Last
	if note == "" && !hasCode {
		return
	}
	h.WriteString(`<section><div class="note">`)
	h.Write(s.note(h, f, note))
	symbols := f.SymbolsIn(lines)
	for _, symbol := range symbols {
		if where, ok := s.explained[symbol]; ok {
			h.printf(`<p class="explained"><a href="%s">%s</a></p>`, where.target, where.title)
			break
		}
	}
	exercises := s.givenAway(symbols)
	if exercises != nil {
		h.tryFirst(exercises)
	}
	h.WriteString("</div>")
	if exercises != nil {
		h.openAnswer(symbols)
		h.numbered(f, lines)
		h.WriteString("</details>")
	} else if hasCode {
		h.numbered(f, lines)
	}
	h.WriteString("</section>\n")
}

// numbered writes lines of a file, with their numbers.
func (h *page) numbered(f *source.File, lines textfile.Range) {
	h.printf(`<pre class="numbered" tabindex="0" style="counter-reset:line %d"><code>`, lines.First-1)
	h.goLines(f, lines, true)
	h.WriteString("</code></pre>")
}

// note returns a comment as HTML, read by the rules of Go's doc comments.
func (s *site) note(h *page, f *source.File, text string) []byte {
	parser := comment.Parser{
		LookupPackage: func(name string) (string, bool) {
			importPath, ok := f.Imports[name]
			return importPath, ok || name == f.Name
		},
		LookupSym: func(recv, name string) bool {
			return s.docLink(f, &comment.DocLink{Recv: recv, Name: name}) != route.Target{}
		},
	}
	printer := comment.Printer{
		HeadingLevel: 2,
		HeadingID:    func(*comment.Heading) string { return "" },
		DocLinkURL: func(link *comment.DocLink) string {
			if target := s.docLink(f, link); target != (route.Target{}) {
				return target.From(h.name)
			}
			return ""
		},
	}
	return printer.HTML(parser.Parse(text))
}

// docLink returns where a [Name] in a comment leads, or the zero Target.
func (s *site) docLink(f *source.File, link *comment.DocLink) route.Target {
	name := link.Name
	if link.Recv != "" {
		name = link.Recv + "." + name
	}
	dir, ours := f.Package.Dir, true
	if link.ImportPath != "" {
		dir, ours = s.Code.Module.Dir(link.ImportPath)
	}
	if !ours {
		return route.Target{Outside: s.Code.Module.Docs(link.ImportPath, name)}
	}
	if symbol, err := s.Code.Lookup(dir, name); err == nil {
		return route.Line(symbol.File.Path, symbol.Line)
	}
	return route.Target{}
}
