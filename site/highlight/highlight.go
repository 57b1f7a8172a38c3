// Package highlight cuts code into tokens, each of one of chroma's types.
package highlight

import (
	"go/scanner"
	"go/token"
	"go/types"
	"iter"
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

// A Token is the bytes of some code from Start up to End. Tokens come in
// order, and the bytes between two are plain.
type Token struct {
	Start, End int
	Type       chroma.TokenType
}

// Tags are the HTML around a piece of code. Plain text has none.
type Tags struct{ Start, End string }

// Tags returns the tags that give a token its colour. The page has one for each
// of a few broad types, and the commonest two have the shortest tags.
func (t Token) Tags() Tags {
	switch {
	case t.Type == chroma.KeywordType || t.Type == chroma.NameBuiltin:
		return Tags{`<span class="nb">`, "</span>"}
	case t.Type.InCategory(chroma.Keyword) || t.Type == chroma.NameTag:
		return Tags{"<b>", "</b>"}
	case t.Type.InCategory(chroma.Comment):
		return Tags{"<i>", "</i>"}
	case t.Type.InSubCategory(chroma.LiteralString):
		return Tags{`<span class="s">`, "</span>"}
	case t.Type.InSubCategory(chroma.LiteralNumber):
		return Tags{`<span class="m">`, "</span>"}
	}
	return Tags{}
}

// maxColoured is the size in bytes of the longest code that is given to chroma,
// whose regular expressions take seconds for a megabyte.
const maxColoured = 64 << 10

// Tokens returns the tokens of code in a language, given by its name or its
// files' extension. A language that chroma does not know has none.
func Tokens(language string, code []byte) iter.Seq[Token] {
	if language = strings.ToLower(language); language == "go" {
		return goTokens(code)
	}
	return func(yield func(Token) bool) {
		if len(code) > maxColoured {
			return
		}
		lexer := lexerFor(language)
		if lexer == nil {
			return
		}
		next, err := lexer.Tokenise(&chroma.TokeniseOptions{State: "root"}, string(code))
		if err != nil {
			return // the code is shown all the same, without colour
		}
		start := 0
		for t := next(); t != chroma.EOF && start < len(code); t = next() {
			end := min(start+len(t.Value), len(code))
			if !yield(Token{start, end, t.Type}) {
				return
			}
			start = end
		}
	}
}

// Script is the language of scenarios, in which only comments stand out.
const Script = "scenario"

var scriptLexer = chroma.MustNewLexer(&chroma.Config{Name: Script}, func() chroma.Rules {
	return chroma.Rules{"root": {{Pattern: `#.*`, Type: chroma.Comment}, {Pattern: `[^#]+`, Type: chroma.Text}}}
})

// lexerFor returns chroma's lexer for a language, or nil.
func lexerFor(language string) chroma.Lexer {
	switch language {
	case "", "text", "txt", "trace":
		return nil
	case Script:
		return scriptLexer
	}
	return known()[language]
}

// known has chroma's lexers by name, alias and extension. Its own search takes
// milliseconds for each extension, or name that it does not know.
var known = sync.OnceValue(func() map[string]chroma.Lexer {
	byName := make(map[string]chroma.Lexer)
	for _, lexer := range lexers.GlobalLexerRegistry.Lexers {
		for _, pattern := range lexer.Config().Filenames {
			ext, ok := strings.CutPrefix(pattern, "*.")
			if rival := byName[ext]; ok && (rival == nil || rival.Config().Priority < lexer.Config().Priority) {
				byName[ext] = lexer
			}
		}
	}
	for _, name := range lexers.Names(true) {
		byName[strings.ToLower(name)] = lexers.Get(name)
	}
	return byName
})

// goTokens uses Go's own scanner, which is exact, and many times faster than
// a lexer made of regular expressions. Every identifier is a token, so that
// it can become a link.
func goTokens(code []byte) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		file := token.NewFileSet().AddFile("", -1, len(code))
		file.AddLine(len(code) - 1) // spares the scanner listing the lines before it
		var s scanner.Scanner
		s.Init(file, code, nil, scanner.ScanComments)
		for {
			pos, tok, text := s.Scan()
			if tok == token.EOF {
				return
			}
			start := file.Offset(pos)
			if typ := goType(tok, text); typ != chroma.Text && !yield(Token{start, start + len(text), typ}) {
				return
			}
		}
	}
}

// goType gives chroma's type for a token of Go.
func goType(tok token.Token, text string) chroma.TokenType {
	switch {
	case tok == token.IDENT && types.Universe.Lookup(text) != nil:
		return chroma.NameBuiltin
	case tok == token.IDENT:
		return chroma.Name
	case tok == token.COMMENT:
		return chroma.Comment
	case tok == token.STRING || tok == token.CHAR:
		return chroma.LiteralString
	case tok.IsLiteral():
		return chroma.LiteralNumber
	case tok.IsKeyword():
		return chroma.Keyword
	}
	return chroma.Text
}
