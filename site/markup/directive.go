package markup

import (
	"bytes"
	"errors"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"example.com/looptolog/internal/diag"
)

// KindDirective is the node kind of a [Directive].
var KindDirective = ast.NewNodeKind("Directive")

// A Directive is a line {{VERB ARG...}}, which stands for something kept in
// another file. The children of a figure or chart are its caption.
type Directive struct {
	ast.BaseBlock
	At   diag.Pos
	Verb string // empty if the line is malformed, which has been reported
	Args []string
}

// Kind implements ast.Node.
func (*Directive) Kind() ast.NodeKind { return KindDirective }

// Dump implements ast.Node.
func (n *Directive) Dump(src []byte, level int) { ast.DumpHelper(n, src, level, nil, nil) }

// directiveParser is the goldmark block parser for directives.
type directiveParser struct{}

func (directiveParser) Trigger() []byte             { return []byte{'{'} }
func (directiveParser) CanInterruptParagraph() bool { return true }
func (directiveParser) CanAcceptIndentedLine() bool { return false }

// Close ends a caption as a paragraph ends, without its last line break.
func (directiveParser) Close(n ast.Node, r text.Reader, _ parser.Context) {
	if lines := n.Lines(); lines.Len() > 0 {
		last := lines.At(lines.Len() - 1)
		lines.Set(lines.Len()-1, last.TrimRightSpace(r.Source()))
	}
}

func (directiveParser) Open(_ ast.Node, r text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, segment := r.PeekLine()
	if !opensDirective(line) {
		return nil, parser.NoChildren
	}
	r.AdvanceToEOL()
	doc := docOf(pc)
	n := &Directive{At: doc.At(segment.Start)}
	words, err := directiveWords(string(bytes.TrimSpace(line)))
	if doc.Problems.Add(n.At, err); err == nil {
		n.Verb, n.Args = words[0], words[1:]
	}
	return n, parser.NoChildren
}

// Continue takes the lines below a figure or chart, up to a blank one, as its
// caption.
func (directiveParser) Continue(n ast.Node, r text.Reader, _ parser.Context) parser.State {
	line, segment := r.PeekLine()
	if verb := n.(*Directive).Verb; verb != "figure" && verb != "chart" || util.IsBlank(line) || opensDirective(line) {
		return parser.Close
	}
	n.Lines().Append(segment.TrimLeftSpace(r.Source()))
	r.AdvanceToEOL()
	return parser.Continue | parser.NoChildren
}

// opensDirective reports whether a line is meant as a directive.
func opensDirective(line []byte) bool {
	return bytes.HasPrefix(bytes.TrimSpace(line), []byte("{{"))
}

// directiveWords splits a directive at spaces, except between double quotes.
func directiveWords(line string) ([]string, error) {
	inner, closed := strings.CutSuffix(line[len("{{"):], "}}")
	if !closed {
		return nil, errors.New(`a directive has a line of its own, which ends with "}}"`)
	}
	quoted := false
	words := strings.FieldsFunc(inner, func(r rune) bool {
		quoted = quoted != (r == '"')
		return r == '"' || !quoted && unicode.IsSpace(r)
	})
	switch {
	case quoted:
		return nil, errors.New("a quotation mark in this directive is not closed")
	case len(words) == 0:
		return nil, errors.New("this directive is empty")
	}
	return words, nil
}
