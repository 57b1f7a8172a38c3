package markup

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// Markdown can take quadratic time in each of these, so each has a limit that
// is far beyond anything readable.
const (
	maxDepth     = 32       // of lists and quotations
	maxParagraph = 64 << 10 // bytes in a paragraph or a table
	maxCells     = 20_000   // in a table
	maxMarks     = 500      // brackets and emphasis marks in a paragraph
)

// shallow is a parser of containers that refuses to go past maxDepth.
type shallow struct{ parser.BlockParser }

func (s shallow) Open(parent ast.Node, r text.Reader, pc parser.Context) (ast.Node, parser.State) {
	depth := 0
	for n := parent; n.Parent() != nil; n = n.Parent() {
		if n.Kind() != ast.KindList { // a list and its item are one level
			depth++
		}
	}
	_, segment := r.Position()
	n, state := s.BlockParser.Open(parent, r, pc)
	if n == nil || depth < maxDepth {
		return n, state
	}
	docOf(pc).problemf(segment.Start, "lists and quotations nest more than %d deep; flatten them", maxDepth)
	return nil, parser.NoChildren
}

// sizeLimit drops a paragraph that is too large, before it can become a table.
type sizeLimit struct{}

func (sizeLimit) Transform(p *ast.Paragraph, r text.Reader, pc parser.Context) {
	lines, size, columns, bar := p.Lines(), 0, 0, []byte("|")
	for _, line := range lines.Sliced(0, lines.Len()) {
		size += line.Len()
		if row := bytes.TrimSuffix(bytes.TrimPrefix(bytes.TrimSpace(line.Value(r.Source())), bar), bar); bytes.Contains(row, bar) {
			columns = max(columns, bytes.Count(row, bar)+1)
		}
	}
	if size > maxParagraph || columns*(lines.Len()-1) > maxCells { // one line is the rule
		docOf(pc).problemf(lines.At(0).Start, "this paragraph or table has more than %d KiB or %d cells; divide it", maxParagraph>>10, maxCells)
		p.Parent().RemoveChild(p.Parent(), p)
	}
}

// markLimit counts a block's marks, and makes plain text of those past maxMarks.
type markLimit struct{}

func (markLimit) Trigger() []byte { return []byte("[]*_~<") }

func (markLimit) Parse(block ast.Node, r text.Reader, pc parser.Context) ast.Node {
	doc := docOf(pc)
	if doc.marked != block {
		doc.marked, doc.marks = block, 0
	}
	if doc.marks++; doc.marks <= maxMarks {
		return nil
	}
	_, rest := r.PeekLine()
	if doc.marks == maxMarks+1 {
		doc.problemf(rest.Start, "this paragraph has more than %d brackets and emphasis marks; divide it, or make it a code block", maxMarks)
	}
	r.Advance(rest.Len())
	return ast.NewTextSegment(rest)
}
