package resolve

import (
	"cmp"
	"fmt"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"

	"example.com/looptolog/diagrams"
	"example.com/looptolog/site/markup"
)

// table borrows a table from another document.
func (p *Page) table(d *markup.Directive) (Block, error) { return p.findTable(d.Args[0]) }

// chart draws a table of benchmarks from another document.
func (p *Page) chart(d *markup.Directive) (Block, error) {
	table, err := p.findTable(d.Args[0])
	if err != nil {
		return nil, err
	}
	p.figures++
	svg, err := diagrams.FromTable(cmp.Or(p.Plain(d), "A chart"), table.rows(), d.Args[1:])
	return Figure{SVG: svg, Number: p.figures, Data: &table}, err
}

// findTable returns the first table in the section that dest leads to.
func (p *Page) findTable(dest string) (Table, error) {
	if _, err := p.follow(p.Path, dest); err != nil {
		return Table{}, err
	}
	to, _ := p.book.Address(p.Path, dest) // follow has checked it
	if doc := p.book.Docs[to.Path]; doc != nil && to.Fragment != "" {
		heading, _ := doc.Heading(to.Fragment)
		for n := heading.Node.NextSibling(); n != nil && n.Kind() != ast.KindHeading; n = n.NextSibling() {
			if n.Kind() != extast.KindTable {
				continue
			}
			if markup.HasFootnote(n) {
				return Table{}, fmt.Errorf("the table in %s has a footnote, which cannot come with it", dest)
			}
			return Table{doc, n}, nil
		}
	}
	return Table{}, fmt.Errorf("%s is not a section with a table in it", dest)
}

// rows returns the words of a table, header first. All rows are of one length.
func (t Table) rows() (rows []diagrams.Row) {
	for tr := t.Node.FirstChild(); tr != nil; tr = tr.NextSibling() {
		row := diagrams.Row{At: t.Doc.At(tr.Pos())}
		for cell := tr.FirstChild(); cell != nil; cell = cell.NextSibling() {
			row.Cells = append(row.Cells, t.Doc.Plain(cell))
		}
		rows = append(rows, row)
	}
	return rows
}
