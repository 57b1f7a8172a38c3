package carry

import (
	"cmp"
	"go/ast"
	"slices"
	"strings"

	"example.com/looptolog/internal/gosrc"
)

// merge makes to a declaration the edits of both sides, unless they overlap.
// Lines that both add at one place, such as fields, are all kept.
func merge(base, ours, theirs []string) ([]string, bool) {
	switch {
	case same(ours, base):
		return theirs, true
	case same(ours, theirs):
		return ours, true
	case base == nil || ours == nil || theirs == nil:
		return nil, false
	}
	edits := append(gosrc.Diff(base, ours), gosrc.Diff(base, theirs)...)
	slices.SortStableFunc(edits, func(a, b gosrc.Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	edits = slices.CompactFunc(edits, func(a, b gosrc.Edit) bool {
		return a.Start == b.Start && a.End == b.End && same(a.New, b.New)
	})
	var merged []string
	next := 0
	for _, edit := range edits {
		if edit.Start < next {
			return nil, false
		}
		merged, next = slices.Concat(merged, base[next:edit.Start], edit.New), edit.End
	}
	merged = append(merged, base[next:]...)
	return merged, sound(merged)
}

// sound reports whether a declaration parses, and has no two fields of one name.
func sound(decl []string) bool {
	file, err := gosrc.Parse("merged.go", []byte("package p\n"+strings.Join(decl, "\n")))
	if err != nil {
		return false
	}
	for n := range ast.Preorder(file.Syntax) {
		if s, ok := n.(*ast.StructType); ok {
			seen := make(map[string]bool)
			for _, field := range s.Fields.List {
				for _, name := range field.Names {
					if seen[name.Name] && name.Name != "_" {
						return false
					}
					seen[name.Name] = true
				}
			}
		}
	}
	return true
}
