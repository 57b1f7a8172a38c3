package load

import (
	"slices"

	"example.com/looptolog/site/internal/parallel"
	"example.com/looptolog/site/markup"
	"example.com/looptolog/site/route"
)

// loadProse reads the contents, and all the prose that links lead to, from
// there or from the exercises.
func (b *Book) loadProse(linked []string) {
	type result struct {
		doc *markup.Doc
		err error
	}
	hasNoPage := func(name string) bool { return !route.IsProse(name) || b.ExerciseAt(name) != nil }
	spread(append(linked, route.Contents), func(batch []string) (linked []string) {
		batch = slices.DeleteFunc(batch, hasNoPage)
		for i, r := range parallel.Map(batch, func(name string) result {
			text, err := b.ReadText(name)
			if err != nil {
				return result{nil, err}
			}
			return result{markup.Parse(text), nil}
		}) {
			if r.err != nil {
				b.Unreadable[batch[i]] = r.err
				continue
			}
			b.Docs[batch[i]] = r.doc
			b.Problems = append(b.Problems, r.doc.Problems...)
			linked = append(linked, b.linkedPaths(r.doc)...)
		}
		return linked
	})
}

// linkedPaths returns the paths of the book that a document links to, or takes
// a table from. A faulty link is left for the next stage to report.
func (b *Book) linkedPaths(doc *markup.Doc) (paths []string) {
	add := func(dest string) {
		if to, err := b.Address(doc.Path, dest); err == nil && to.Path != "" {
			paths = append(paths, to.Path)
		}
	}
	for _, link := range doc.Links {
		add(link.Dest)
	}
	for _, d := range doc.Directives {
		if (d.Verb == "table" || d.Verb == "chart") && len(d.Args) > 0 {
			add(d.Args[0])
		}
	}
	return paths
}
