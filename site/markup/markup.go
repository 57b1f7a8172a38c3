// Package markup parses the book's prose: Markdown with tables and footnotes,
// and with the book's own directives, symbol links and asides.
package markup

import (
	"path"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"example.com/looptolog/internal/diag"
	"example.com/looptolog/internal/textfile"
)

// A Doc is one parsed file of prose.
type Doc struct {
	*textfile.File
	Root  ast.Node
	Title string // its first heading, or else its file's name

	// Host is the prose on whose page this appears, and beside which it names
	// code. That is its own path, unless it is part of an exercise.
	Host string

	Headings   []Heading
	Links      []Link
	Symbols    []*Symbol
	Directives []*Directive
	Problems   diag.List

	byID   map[string]Heading
	notes  footnotes
	marked ast.Node // the block that is being parsed
	marks  int      // how many it has had
}

// problemf reports a problem at an offset.
func (d *Doc) problemf(offset int, format string, args ...any) {
	d.Problems.Addf(d.At(offset), format, args...)
}

// A Heading is the start of a section.
type Heading struct {
	Node     *ast.Heading
	ID, Text string
}

// A Link is a link or an image, with its destination as written.
type Link struct {
	Node ast.Node
	At   diag.Pos
	Dest string
}

// docKey holds the Doc being parsed, for the parsers that report problems.
var docKey = parser.NewContextKey()

// docOf returns the Doc being parsed.
func docOf(pc parser.Context) *Doc { return pc.Get(docKey).(*Doc) }

// markdown is CommonMark less raw HTML, which stays text, plus the extensions.
// A lower number goes first.
var markdown = parser.NewParser(
	parser.WithBlockParsers(
		util.Prioritized(directiveParser{}, 50),
		util.Prioritized(parser.NewSetextHeadingParser(), 100),
		util.Prioritized(parser.NewThematicBreakParser(), 200),
		util.Prioritized(shallow{parser.NewListParser()}, 300),
		util.Prioritized(parser.NewListItemParser(), 400),
		util.Prioritized(parser.NewCodeBlockParser(), 500),
		util.Prioritized(parser.NewATXHeadingParser(), 600),
		util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
		util.Prioritized(shallow{parser.NewBlockquoteParser()}, 800),
		util.Prioritized(blockComment{parser.NewHTMLBlockParser()}, 900),
		util.Prioritized(flatFootnote{extension.NewFootnoteBlockParser()}, 999),
		util.Prioritized(parser.NewParagraphParser(), 1000),
	),
	parser.WithParagraphTransformers(
		util.Prioritized(sizeLimit{}, 0),
		util.Prioritized(asideTransformer{}, 50),
		util.Prioritized(parser.LinkReferenceParagraphTransformer, 100),
		util.Prioritized(extension.NewTableParagraphTransformer(), 200),
	),
	parser.WithInlineParsers(
		util.Prioritized(markLimit{}, 0),
		util.Prioritized(parser.NewCodeSpanParser(), 100),
		util.Prioritized(footnoteLinker{}, 101),
		util.Prioritized(symbolParser{}, 150),
		util.Prioritized(danglingParser{}, 160),
		util.Prioritized(parser.NewLinkParser(), 200),
		util.Prioritized(parser.NewAutoLinkParser(), 300),
		util.Prioritized(inlineComment{parser.NewRawHTMLParser()}, 400),
		util.Prioritized(cjkEmphasis{parser.NewEmphasisParser()}, 500),
		util.Prioritized(extension.NewStrikethroughParser(), 500),
		util.Prioritized(onlyQuotes{quotes}, 9999),
	),
	parser.WithASTTransformers(util.Prioritized(extension.NewTableASTTransformer(), 0)),
)

// Parse parses a file of prose. What is wrong with it is in the Doc's Problems.
func Parse(file *textfile.File) *Doc {
	d := &Doc{File: file, Host: file.Path, byID: make(map[string]Heading)}
	d.notes.byLabel = make(map[string]*extast.Footnote)
	pc := parser.NewContext()
	pc.Set(docKey, d)
	d.Root = markdown.Parse(text.NewReader(file.Text), parser.WithContext(pc))
	d.placeFootnotes()
	d.index()
	if len(d.Headings) > 0 {
		d.Title = d.Headings[0].Text
	} else {
		d.Title = strings.TrimSuffix(path.Base(d.Path), ".md")
	}
	return d
}

// index lists the parts of the document that later stages act on.
func (d *Doc) index() {
	ids := make(anchors)
	walk(d.Root, func(n ast.Node) {
		switch n := n.(type) {
		case *ast.Heading:
			text := d.Plain(n)
			id := ids.claim(text)
			n.SetAttributeString("id", []byte(id))
			d.byID[id] = Heading{n, id, text}
			d.Headings = append(d.Headings, d.byID[id])
		case *ast.Text:
			if n.SoftLineBreak() {
				joinCJK(n, d.Text)
			}
		case *ast.Link:
			d.addLink(n, n.Destination)
		case *ast.Image:
			d.addLink(n, n.Destination)
			if HasFootnote(n) {
				d.problemf(n.Pos(), "a picture's description cannot have a footnote")
			}
		case *Symbol:
			d.Symbols = append(d.Symbols, n)
		case *Directive:
			d.Directives = append(d.Directives, n)
		}
	})
}

// addLink records a link or an image.
func (d *Doc) addLink(n ast.Node, dest []byte) {
	d.Links = append(d.Links, Link{n, d.At(n.Pos()), string(unescape(dest))})
}

// walk visits n and all below it, in the order written.
func walk(n ast.Node, visit func(ast.Node)) {
	visit(n)
	for c := n.FirstChild(); c != nil; c = c.NextSibling() {
		walk(c, visit)
	}
}
