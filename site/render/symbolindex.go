package render

import (
	"cmp"
	"go/token"
	"html"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/looptolog/site/source"
)

// An indexEntry is a line of the index of symbols.
type indexEntry struct {
	*source.Symbol
	key   string // by which it is sorted
	where section
}

// indexEntries returns a package's symbols that are exported or that the prose
// shows, in order of name. Fields and tests are left to search.
func (s *site) indexEntries(pkg *source.Package) (entries []indexEntry) {
	for _, f := range pkg.Files {
		for symbol, where := range s.explanations(f) {
			exported := token.IsExported(symbol.Name) && token.IsExported(symbol.ShortName())
			if !f.IsTest() && !symbol.Member && (exported || where != section{}) {
				entries = append(entries, indexEntry{symbol, strings.ToLower(symbol.Name), where})
			}
		}
	}
	// Loop and its methods stay together, ahead of loop and its.
	owner := func(name string) string { name, _, _ = strings.Cut(name, "."); return name }
	slices.SortStableFunc(entries, func(a, b indexEntry) int {
		return cmp.Or(cmp.Compare(owner(a.key), owner(b.key)), cmp.Compare(owner(a.Name), owner(b.Name)), cmp.Compare(a.key, b.key))
	})
	return entries
}

// symbolIndex writes the index: the chapters' packages in the book's order, and
// then the others.
func (p *prose) symbolIndex() {
	var packages []*source.Package
	for _, c := range p.site.Chapters {
		for _, f := range p.site.chapterFiles[c] {
			packages = append(packages, f.Package)
		}
	}
	packages = slices.Compact(packages)
	for _, dir := range slices.Sorted(maps.Keys(p.site.Code.Packages)) {
		if pkg := p.site.Code.Packages[dir]; p.site.owner[pkg] == nil {
			packages = append(packages, pkg)
		}
	}
	entries := make(map[*source.Package][]indexEntry)
	p.printf(`<nav class="packages" aria-label="Packages">`)
	for _, pkg := range packages {
		if entries[pkg] = p.site.indexEntries(pkg); entries[pkg] != nil {
			p.printf(`<a href="#package:%s">%s</a> `, pkg.Dir, packageName(pkg))
		}
	}
	p.printf("</nav>\n")
	for _, pkg := range packages {
		if entries[pkg] != nil {
			p.printf(`<h2 class="package" id="package:%s">%s</h2><dl class="symbols">`+"\n", pkg.Dir, packageName(pkg))
			for _, e := range entries[pkg] {
				p.indexEntry(e)
			}
			p.printf("</dl>\n")
		}
	}
}

// indexEntry writes a symbol, its first sentence, and where it is explained.
func (p *prose) indexEntry(e indexEntry) {
	p.strings(`<dt><a class="symbol" href="`, p.href(e.File.Path), "#L", strconv.Itoa(e.Line), `">`, strings.Replace(e.Name, ".", "<wbr>.", 1), "</a></dt><dd>")
	p.WriteString(html.EscapeString(e.Summary()))
	if e.where != (section{}) {
		p.printf(` <a href="%s">%s</a>`, e.where.target, e.where.title)
	}
	p.WriteString("</dd>\n")
}
