package carry

import (
	"cmp"
	"maps"
	"slices"

	"example.com/looptolog/internal/gosrc"
)

// A rewrite is a declaration's new text, and its place in the code and in the
// student's work. It may be missing from either.
type rewrite struct {
	now, after gosrc.Decl
	text       string
}

// rewrites collects them by file, so that each file is written and parsed once,
// however many declarations a student has put in it.
type rewrites map[string][]rewrite

// put notes a declaration's new text.
func (r rewrites) put(now, after gosrc.Decl, text string) {
	if file := cmp.Or(now.File, after.File); file != nil { // else it is gone from both
		r[file.Path] = append(r[file.Path], rewrite{now, after, text})
	}
}

// apply edits the code, and returns any file that then does not parse.
func (r rewrites) apply(code gosrc.Files) (broken string) {
	offered := make(map[string][]gosrc.Import)
	for name, edits := range r {
		// The last in the file goes first, so that the other offsets still hold.
		slices.SortStableFunc(edits, func(a, b rewrite) int { return b.now.Start - a.now.Start })
		text := slices.Clone(code[name])
		for _, e := range edits {
			switch {
			case e.now.File != nil:
				text = slices.Replace(text, e.now.Start, e.now.End, []byte(e.text)...)
			case text == nil: // a file of the student's own, which needs its heading
				code.Append(name, e.after)
				text = code[name]
			default:
				text = append(text, "\n"+e.text+"\n"...)
			}
			offered[name] = append(offered[name], cmp.Or(e.after.File, e.now.File).Imports()...)
		}
		code[name] = text
	}
	for _, name := range slices.Sorted(maps.Keys(r)) {
		if code.Tidy(name, offered[name]) != nil {
			return name
		}
	}
	return ""
}
