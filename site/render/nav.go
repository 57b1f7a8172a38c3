package render

import (
	"html/template"
	"path"
	"slices"
	"strconv"
	"strings"

	"example.com/looptolog/site/load"
	"example.com/looptolog/site/resolve"
	"example.com/looptolog/site/route"
	"example.com/looptolog/site/source"
)

// number returns a chapter's number as it is printed. An appendix has none.
func number(c *load.Chapter) string {
	if c.Number == 0 {
		return ""
	}
	return strconv.Itoa(c.Number)
}

// current returns the attribute that marks a link to the page being read.
func current(is bool) template.HTML {
	if is {
		return ` aria-current="page"`
	}
	return ""
}

// maxListed is how many chapters, or files, the side of a page lists. If every
// page listed every other, a site would grow as the square of its book.
const maxListed = 150

// nearest returns the maxListed items around one, or the first if it is absent.
func nearest[T comparable](items []T, to T) []T {
	first := max(0, min(slices.Index(items, to)-maxListed/2, len(items)-maxListed))
	return items[first:min(first+maxListed, len(items))]
}

// proseNav lists the chapters, with the sections of the page being read.
func (s *site) proseNav(p *resolve.Page) template.HTML {
	h := newPage(p.Path)
	part := ""
	for _, c := range nearest(s.Chapters, p.Chapter) {
		if c.Part != part {
			part = c.Part
			h.printf(`<p class="part">%s</p>`, part)
		}
		h.chapterLink(c, c == p.Chapter)
		if c == p.Chapter {
			h.sections(p)
		}
	}
	if len(s.Chapters) > maxListed {
		h.printf(`<a class="chapter" href="%s">All %d chapters</a>`+"\n", pageOf(route.Contents), len(s.Chapters))
	}
	if p.Chapter == nil && len(p.Headings) > 1 {
		h.printf(`<p class="part">On this page</p>`)
		h.sections(p)
	}
	h.printf(`<a class="printable" href="%s">Print version</a>`+"\n", route.Target{File: route.Print})
	return h.html()
}

// chapterLink writes a chapter's entry in the navigation.
func (h *page) chapterLink(c *load.Chapter, isCurrent bool) {
	h.printf(`<a class="chapter" href="%s"%s><b>%s</b>%s</a>`+"\n", pageOf(c.Doc.Path), current(isCurrent), number(c), c.Title)
}

// sections writes a page's table of contents.
func (h *page) sections(p *resolve.Page) {
	h.printf(`<ul class="toc">`)
	for _, heading := range p.Headings {
		if level := heading.Node.Level; level == 2 || level == 3 {
			h.printf(`<li class="h%d"><a href="%s">%s</a></li>`, level, route.Target{File: h.name, Fragment: heading.ID}, heading.Text)
		}
	}
	if len(p.Exercises) > 0 {
		h.printf(`<li class="h2"><a href="#%s">Exercises</a></li>`, exercisesID)
	}
	for _, e := range p.Exercises {
		h.printf(`<li class="h3">`)
		h.exerciseLink(e)
		h.printf("</li>")
	}
	h.printf("</ul>\n")
}

// sourceNav leads from a Go file to its chapter, to its own functions and
// types, and to the chapter's other files.
func (s *site) sourceNav(f *source.File) template.HTML {
	h := newPage(f.Path)
	files := f.Package.Files
	if c := s.owner[f.Package]; c != nil {
		files = s.chapterFiles[c]
		h.chapterLink(c, false)
	}
	h.fileList(nearest(files, f), f)
	return h.html()
}

// fileList lists files by package, each package's tests last. Under the file
// being read, if any, it lists what that declares.
func (h *page) fileList(files []*source.File, reading *source.File) {
	for len(files) > 0 {
		pkg, n := files[0].Package, 1
		for n < len(files) && files[n].Package == pkg {
			n++
		}
		h.printf(`<p class="part">%s</p><ul class="files">`, packageName(pkg))
		for _, tests := range []bool{false, true} {
			for _, f := range files[:n] {
				if f.IsTest() != tests {
					continue
				}
				h.printf(`<li><a href="%s"%s>%s</a>`, pageOf(f.Path), current(f == reading), path.Base(f.Path))
				if f == reading {
					h.declarations(f)
				}
				h.printf("</li>")
			}
		}
		h.printf("</ul>\n")
		files = files[n:]
	}
}

// packageName returns what a list calls a package.
func packageName(pkg *source.Package) string { return strings.TrimPrefix(pkg.Dir, "chapters/") }

// declarations writes a Go file's table of contents. A group of constants or
// variables goes by its first name.
func (h *page) declarations(f *source.File) {
	h.printf(`<ul class="toc">`)
	last := 0
	for _, symbol := range f.Symbols {
		if symbol.Line > last {
			h.printf(`<li><a href="#L%d">%s</a></li>`, symbol.Line, symbol.Name)
			last = symbol.Lines.Last
		}
	}
	h.printf("</ul>")
}

// pager leads to the chapters before and after a page. The front page comes
// before the first.
func (s *site) pager(h *page, p *resolve.Page) {
	i := slices.Index(s.Chapters, p.Chapter)
	if i < 0 && p.Path != route.Contents {
		return
	}
	h.printf(`<nav class="pager" aria-label="Previous and next">`)
	if i == 0 {
		h.printf(`<a rel="prev" href="%s">Contents</a>`, pageOf(route.Contents))
	} else if i > 0 {
		h.printf(`<a rel="prev" href="%s">%s</a>`, pageOf(s.Chapters[i-1].Doc.Path), s.Chapters[i-1].Title)
	}
	if i+1 < len(s.Chapters) {
		h.printf(`<a rel="next" href="%s">%s</a>`, pageOf(s.Chapters[i+1].Doc.Path), s.Chapters[i+1].Title)
	}
	h.printf("</nav>\n")
}
