package source

import (
	"cmp"
	"go/ast"
	"go/token"
	"regexp"
	"strings"

	"example.com/looptolog/internal/textfile"
)

// ShortName returns the symbol's name without that of its type.
func (s *Symbol) ShortName() string { return s.Name[strings.IndexByte(s.Name, '.')+1:] }

// Summary returns the first sentence of the symbol's comment, on one line.
func (s *Symbol) Summary() string {
	paragraph, _, _ := strings.Cut(s.Doc, "\n\n")
	paragraph = strings.ReplaceAll(paragraph, "\n", " ")
	for _, stop := range []string{". ", "。"} {
		if i := strings.Index(paragraph, stop); i >= 0 {
			paragraph = paragraph[:i+len(stop)]
		}
	}
	return strings.TrimSpace(paragraph)
}

// docLink matches a [Name] in a comment, but not the index in ring[i].
var docLink = regexp.MustCompile(`(^|[\s(])\[(\*?[\pL_][\pL\d_.]*)\]\B`)

// docText returns the words of the first of some comments that is there.
func docText(comments ...*ast.CommentGroup) string {
	text := strings.TrimSpace(cmp.Or(comments...).Text())
	if !strings.Contains(text, "[") {
		return text
	}
	return docLink.ReplaceAllString(text, "$1$2")
}

// text returns the file's text between two positions.
func (f *File) text(from, to token.Pos) string { return string(f.Text[f.offset(from):f.offset(to)]) }

// opening returns the first line of a node, less the spaces that align it with
// its neighbours. An ellipsis stands for any other lines.
func (f *File) opening(n ast.Node) string {
	line, _, more := strings.Cut(f.text(n.Pos(), n.End()), "\n")
	for { // alignment comes before any literal, whose own spaces must stay
		gap := strings.Index(line, "  ")
		if gap < 0 || strings.ContainsAny(line[:gap], "\"`") {
			break
		}
		line = line[:gap] + " " + strings.TrimLeft(line[gap:], " ")
	}
	switch {
	case !more:
		return line
	case strings.HasSuffix(line, "{"):
		return line + "…}"
	}
	return line + " …"
}

// identify finds the symbol, if any, that a link's definition is. That has a
// name, and an offset in the link's file.
func (l *Link) identify(name string, offset int) {
	for _, s := range l.File.SymbolsIn(textfile.Range{First: l.Line, Last: l.Line}) {
		if s.offset == offset {
			l.Symbol = s
			return
		}
		l.Namesake = l.Namesake || s.ShortName() == name
	}
}

// Uses yields each use of a symbol in the file, after the declaration that has
// it. The uses of one declaration come together.
func (f *File) Uses(yield func(user, used *Symbol) bool) {
	var user *Symbol
	rest := f.Symbols
	for _, link := range f.Links {
		// A method's receiver comes before its name, so go by lines.
		for ; len(rest) > 0 && f.Offset(rest[0].Line) <= link.Offset; rest = rest[1:] {
			if !rest[0].Member {
				user = rest[0]
			}
		}
		if link.Symbol != nil && user != nil && link.Offset < f.Offset(user.Lines.Last+1) && !yield(user, link.Symbol) {
			return
		}
	}
}
