package resolve

import (
	"github.com/yuin/goldmark/ast"

	"example.com/looptolog/internal/textfile"
	"example.com/looptolog/site/markup"
	"example.com/looptolog/site/source"
)

// A Block is what a directive stands for: a [Lab], or one of the types in this
// file.
type Block interface{ isBlock() }

// Listings are declarations, taken from their files. Each file has its own.
type Listings []Listing

// Symbols returns all the declarations that the listings show.
func (listings Listings) Symbols() (symbols []*source.Symbol) {
	for _, l := range listings {
		symbols = append(symbols, l.Symbols...)
	}
	return symbols
}

// A Listing is some lines of one Go file.
type Listing struct {
	File    *source.File
	Symbols []*source.Symbol
	Ranges  []textfile.Range
}

// An Example is an example function and the output that go test holds it to.
type Example struct {
	Code     Listing
	HideCode bool
	Output   string
	Command  string // how to run it
}

// A Scenario is a script and the trace that go test holds it to.
type Scenario struct {
	Script, Trace *textfile.File
	Command       string // how to play it, if its chapter has a lab
}

// A Text is a whole file.
type Text struct{ *textfile.File }

// A Figure is a drawing. Its caption is in the directive.
type Figure struct {
	SVG    string
	Number int    // within its page, from 1
	Data   *Table // what it is drawn from, if it is a chart
}

// A Table is one that stands in another document.
type Table struct {
	Doc  *markup.Doc
	Node ast.Node
}

// Core names the files that hold a chapter's idea.
type Core []*source.File

// An ExerciseTable lists all the book's exercises.
type ExerciseTable struct{}

// StuckNotes are the notes for the teacher from all the book's exercises.
type StuckNotes struct{}

// A SymbolIndex lists the book's declarations, by package.
type SymbolIndex struct{}

func (SymbolIndex) isBlock()   {}
func (ExerciseTable) isBlock() {}
func (StuckNotes) isBlock()    {}
func (Listings) isBlock()      {}
func (Example) isBlock()       {}
func (Scenario) isBlock()      {}
func (Text) isBlock()          {}
func (Figure) isBlock()        {}
func (Table) isBlock()         {}
func (Core) isBlock()          {}
func (Lab) isBlock()           {}

// ListingsOf returns the Go code that a block shows.
func ListingsOf(block Block) Listings {
	switch block := block.(type) {
	case Listings:
		return block
	case Example:
		if !block.HideCode {
			return Listings{block.Code}
		}
	}
	return nil
}
