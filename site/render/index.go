package render

import (
	"maps"
	"path"
	"slices"

	"example.com/looptolog/site/load"
	"example.com/looptolog/site/markup"
	"example.com/looptolog/site/resolve"
	"example.com/looptolog/site/route"
	"example.com/looptolog/site/source"
)

// An index ties the book's code to its prose.
type index struct {
	files        []*source.File // by package, in order of path
	owner        map[*source.Package]*load.Chapter
	chapterFiles map[*load.Chapter][]*source.File
	explained    map[*source.Symbol]section             // where each is first shown
	exercises    map[string]*resolve.Exercise           // by id
	answers      map[*source.Symbol][]*resolve.Exercise // what each gives away
}

// A section is a place in the prose.
type section struct {
	title  string
	target route.Target
}

// makeIndex fills in the site's index.
func (s *site) makeIndex() {
	s.index = index{
		owner:        make(map[*source.Package]*load.Chapter),
		chapterFiles: make(map[*load.Chapter][]*source.File),
		explained:    make(map[*source.Symbol]section),
		exercises:    make(map[string]*resolve.Exercise),
		answers:      make(map[*source.Symbol][]*resolve.Exercise),
	}
	for _, p := range s.pages {
		for _, e := range p.Exercises {
			s.exercises[e.ID] = e
			for _, symbol := range e.Answers {
				s.answers[symbol] = append(s.answers[symbol], e)
			}
		}
	}
	byDir := make(map[string]*load.Chapter)
	for _, c := range s.Chapters {
		byDir[c.Dir] = c
	}
	for _, dir := range slices.Sorted(maps.Keys(s.Code.Packages)) {
		pkg := s.Code.Packages[dir]
		s.files = append(s.files, pkg.Files...)
		for dir != "." && byDir[dir] == nil {
			dir = path.Dir(dir)
		}
		if c := byDir[dir]; c != nil {
			s.owner[pkg], s.chapterFiles[c] = c, append(s.chapterFiles[c], pkg.Files...)
		}
	}

	for _, p := range slices.Backward(s.pages) {
		for _, d := range slices.Backward(p.Directives) {
			for _, listing := range resolve.ListingsOf(p.Blocks[d]) {
				for _, symbol := range listing.Symbols {
					s.explained[symbol] = sectionAt(p, d.Pos())
				}
			}
		}
	}
}

// sectionAt returns the section of a page that an offset lies in.
func sectionAt(p *resolve.Page, offset int) section {
	after, _ := slices.BinarySearchFunc(p.Headings, offset+1, func(h markup.Heading, offset int) int {
		return h.Node.Pos() - offset
	})
	if after == 0 {
		return section{p.Title, pageOf(p.Path)}
	}
	h := p.Headings[after-1]
	return section{h.Text, route.Target{File: route.Page(p.Path), Fragment: h.ID}}
}
