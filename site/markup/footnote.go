package markup

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// Goldmark parses the definitions of footnotes and renders them. The rest is done
// here, since its own way takes quadratic time and drops a note that is unused.

// footnotes are those of one document.
type footnotes struct {
	defined []*extast.Footnote
	byLabel map[string]*extast.Footnote // the first that has each
	used    []*extast.Footnote          // in order of first use
	links   [][]*extast.FootnoteLink    // to each of those
}

// flatFootnote is the parser of footnotes' definitions, kept from nesting
// them: goldmark would lose every footnote of the page.
type flatFootnote struct{ parser.BlockParser }

func (f flatFootnote) Open(parent ast.Node, r text.Reader, pc parser.Context) (ast.Node, parser.State) {
	_, segment := r.Position()
	n, state := f.BlockParser.Open(parent, r, pc)
	for ; n != nil && parent != nil; parent = parent.Parent() {
		if parent.Kind() == extast.KindFootnote {
			docOf(pc).problemf(segment.Start, "a footnote cannot be defined inside another")
			return nil, parser.NoChildren
		}
	}
	if note, ok := n.(*extast.Footnote); ok {
		notes := &docOf(pc).notes
		if notes.defined = append(notes.defined, note); notes.byLabel[string(note.Ref)] == nil {
			notes.byLabel[string(note.Ref)] = note
		}
	}
	return n, state
}

// footnoteLinker is the inline parser for a [^label] that has a definition.
type footnoteLinker struct{}

// Trigger has "!" so that Hello![^1] is not taken for the start of a picture.
func (footnoteLinker) Trigger() []byte { return []byte("![") }

func (footnoteLinker) Parse(_ ast.Node, r text.Reader, pc parser.Context) ast.Node {
	line, segment := ahead(r)
	line, exclaims := bytes.CutPrefix(line, []byte("!"))
	line, opened := bytes.CutPrefix(line, []byte("[^"))
	label, _, closed := bytes.Cut(line, []byte("]"))
	notes := &docOf(pc).notes
	note := notes.byLabel[string(label)]
	switch {
	case !opened || !closed || note == nil:
		return nil
	case exclaims:
		r.Advance(1)
		return ast.NewTextSegment(segment.WithStop(segment.Start + 1))
	case note.Index < 0:
		notes.used, notes.links = append(notes.used, note), append(notes.links, nil)
		note.Index = len(notes.used)
	}
	r.Advance(len("[^]") + len(label))
	link := extast.NewFootnoteLink(note.Index)
	notes.links[note.Index-1] = append(notes.links[note.Index-1], link)
	return link
}

// placeFootnotes puts the footnotes at the end, in order of use, each with its
// links back. It reports those that have no use.
func (d *Doc) placeFootnotes() {
	if d.notes.defined == nil {
		return
	}
	list := d.notes.defined[0].Parent()
	for _, note := range d.notes.defined {
		if list.RemoveChild(list, note); note.Index < 0 {
			d.problemf(note.Pos(), "the footnote [^%s] is never used, or is defined twice", note.Ref)
		}
	}
	for n, note := range d.notes.used {
		var end ast.Node = note
		if ast.IsParagraph(note.LastChild()) {
			end = note.LastChild()
		}
		for i, link := range d.notes.links[n] {
			back := extast.NewFootnoteBacklink(note.Index)
			link.RefIndex, back.RefIndex = i, i
			end.AppendChild(end, back)
		}
		list.AppendChild(list, note)
	}
	d.Root.AppendChild(d.Root, list)
}

// HasFootnote reports whether anything in n refers to a footnote.
func HasFootnote(n ast.Node) (has bool) {
	walk(n, func(n ast.Node) { has = has || n.Kind() == extast.KindFootnoteLink })
	return has
}
