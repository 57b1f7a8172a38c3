package render

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"

	"example.com/looptolog/site/load"
	"example.com/looptolog/site/markup"
	"example.com/looptolog/site/resolve"
	"example.com/looptolog/site/route"
	"example.com/looptolog/site/theme"
)

// prosePage renders the page of a document.
func (s *site) prosePage(p *resolve.Page) ([]byte, error) {
	h := newPage(p.Path)
	frame := theme.Frame{Title: p.Title, Kind: "prose", Nav: s.proseNav(p)}
	if slices.ContainsFunc(p.Directives, func(d *markup.Directive) bool {
		return s.givenAway(resolve.ListingsOf(p.Blocks[d]).Symbols()) != nil
	}) {
		h.foldSwitch()
	}
	if p.Path == route.Contents {
		frame.Title, frame.Kind = "", "prose front"
	} else if p.Chapter != nil {
		if len(p.Headings) == 0 {
			frame.Title = p.Chapter.Title
		}
		if p.Chapter.Number > 0 {
			h.printf(`<p class="kicker">Chapter %d</p>`+"\n", p.Chapter.Number)
		}
	}
	if err := s.prose(h, p, p.Root); err != nil {
		return nil, err
	}
	if files := s.chapterFiles[p.Chapter]; files != nil {
		h.printf(`<nav class="sources" aria-label="Source files"><h2>The source, annotated</h2>`)
		h.fileList(files, nil)
		h.printf("</nav>\n")
	}
	s.pager(h, p)
	return s.frame(h, frame)
}

// A prose writes one document's nodes onto a page, which for a borrowed table
// is another document's.
type prose struct {
	*page
	site *site
	doc  *resolve.Page
	err  error
}

// Buffered and Flush make a page a buffered writer in goldmark's
// eyes, so that its output and ours go to one place, in order.
func (h *page) Buffered() int { return 0 }
func (h *page) Flush() error  { return nil }

// prose writes a node of a document, and all below it.
func (s *site) prose(h *page, doc *resolve.Page, node ast.Node) error {
	p := &prose{page: h, site: s, doc: doc}
	// Of two renderers for one kind of node, the lower number is used.
	err := renderer.NewRenderer(renderer.WithNodeRenderers(
		util.Prioritized(p, 100),
		util.Prioritized(extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)), 500),
		util.Prioritized(extension.NewFootnoteHTMLRenderer(), 500),
		util.Prioritized(extension.NewStrikethroughHTMLRenderer(), 500),
		util.Prioritized(html.NewRenderer(), 1000),
	)).Render(h, doc.Text, node)
	if err != nil {
		return err
	}
	return p.err
}

// RegisterFuncs tells goldmark which nodes the book renders in its own way.
func (p *prose) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	// around is for a node whose children are rendered between two calls.
	around := func(kind ast.NodeKind, fn func(n ast.Node, entering bool)) {
		r.Register(kind, func(_ util.BufWriter, _ []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
			fn(n, entering)
			return ast.WalkContinue, nil
		})
	}
	whole := func(kind ast.NodeKind, fn func(n ast.Node)) {
		r.Register(kind, func(_ util.BufWriter, _ []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
			if entering {
				fn(n)
			}
			return ast.WalkSkipChildren, nil
		})
	}
	around(ast.KindDocument, p.document)
	around(extast.KindFootnoteList, p.footnotes)
	around(ast.KindHeading, p.heading)
	around(ast.KindBlockquote, p.quote)
	around(markup.KindAsideTitle, p.asideTitle)
	around(ast.KindListItem, p.item)
	around(ast.KindLink, p.link)
	around(markup.KindDirective, p.directive)
	around(extast.KindTable, p.table)
	whole(ast.KindImage, p.image)
	whole(markup.KindSymbol, p.symbol)
	whole(ast.KindFencedCodeBlock, p.fence)
	whole(ast.KindCodeBlock, p.fence)
	whole(ast.KindRawHTML, func(ast.Node) {}) // only ever a comment
	whole(ast.KindHTMLBlock, func(ast.Node) {})
}

// document ends a page's prose with its exercises, unless its footnotes have.
func (p *prose) document(n ast.Node, entering bool) {
	if _, noted := n.LastChild().(*extast.FootnoteList); !entering && !noted {
		p.exercises()
	}
}

// footnotes writes the exercises, and then the list of footnotes.
func (p *prose) footnotes(_ ast.Node, entering bool) {
	if !entering {
		p.printf("</ol>\n</div>\n")
		return
	}
	p.exercises()
	p.printf(`<div class="footnotes" role="doc-endnotes">` + "\n<hr>\n<ol>\n")
}

// heading writes a heading with its id. One in an exercise has none.
func (p *prose) heading(n ast.Node, entering bool) {
	if p.doc.Host != p.doc.Path {
		p.element("h4", entering)
		return
	}
	level := n.(*ast.Heading).Level
	id, _ := n.AttributeString("id")
	if entering {
		p.printf(`<h%d id="%s">`, level, string(id.([]byte)))
	} else {
		p.printf("</h%d>\n", level)
	}
}

// element opens or closes an element. The tag may carry attributes.
func (p *prose) element(tag string, entering bool) {
	if entering {
		p.strings("<", tag, ">")
	} else {
		name, _, _ := strings.Cut(tag, " ")
		p.strings("</", name, ">\n")
	}
}

// quote writes a quotation, or an aside.
func (p *prose) quote(n ast.Node, entering bool) {
	if _, isAside := n.FirstChild().(*markup.AsideTitle); isAside {
		p.element(`aside role="note"`, entering)
	} else {
		p.element("blockquote", entering)
	}
}

// asideTitle writes the title of an aside, or else its label.
func (p *prose) asideTitle(n ast.Node, entering bool) {
	p.element(`p class="title"`, entering)
	if label := n.(*markup.AsideTitle).Label; entering && !n.HasChildren() {
		p.printf("%s%s", strings.ToUpper(label[:1]), strings.ToLower(label[1:]))
	}
}

// item writes a list item, with its chapter's number if it is in the contents.
func (p *prose) item(n ast.Node, entering bool) {
	if entering && p.doc.Path == route.Contents {
		if i := slices.IndexFunc(p.site.Chapters, func(c *load.Chapter) bool { return c.Item == n }); i >= 0 {
			p.printf(`<li class="entry" data-number="%s">`, number(p.site.Chapters[i]))
			return
		}
	}
	p.element("li", entering)
}

// table writes a table in a box that scrolls if it has to.
func (p *prose) table(_ ast.Node, entering bool) {
	if entering {
		p.printf(`<div class="scroll" tabindex="0"><table>` + "\n")
	} else {
		p.printf("</table></div>\n")
	}
}

// link writes a link to where it has been resolved.
func (p *prose) link(n ast.Node, entering bool) {
	if !entering {
		p.printf("</a>")
		return
	}
	p.printf(`<a href="%s"`, p.doc.Targets[n])
	p.endTag(n.(*ast.Link).Title)
}

// image writes a picture.
func (p *prose) image(n ast.Node) {
	p.printf(`<img src="%s" alt="%s"`, p.doc.Targets[n], p.doc.Plain(n))
	p.endTag(n.(*ast.Image).Title)
}

// endTag ends the start tag of a link or a picture, which may have a title.
func (p *prose) endTag(title []byte) {
	if title != nil {
		p.printf(` title="`)
		html.DefaultWriter.Write(p.page, title)
		p.printf(`"`)
	}
	p.printf(">")
}

// symbol writes the name of a declaration, as a link to it.
func (p *prose) symbol(n ast.Node) {
	p.printf(`<a class="symbol" href="%s"><code>%s</code></a>`, p.doc.Targets[n], n.(*markup.Symbol).Name)
}

// fence writes code that stands in the prose itself.
func (p *prose) fence(n ast.Node) {
	language := ""
	if fenced, ok := n.(*ast.FencedCodeBlock); ok {
		language = string(fenced.Language(p.doc.Text))
	}
	p.printf(`<div class="listing">`)
	p.pre(language, n.Lines().Value(p.doc.Text))
	p.printf("</div>\n")
}
