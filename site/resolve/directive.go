package resolve

import (
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"example.com/looptolog/diagrams"
	"example.com/looptolog/internal/diag"
	"example.com/looptolog/internal/textfile"
	"example.com/looptolog/site/internal/missing"
	"example.com/looptolog/site/load"
	"example.com/looptolog/site/markup"
	"example.com/looptolog/site/route"
	"example.com/looptolog/site/source"
)

// verbs gives each directive's form, how many arguments it may have, and its
// meaning. One that may have any needs at least one.
var verbs = map[string]struct {
	form    string
	most    int
	resolve func(*Page, *markup.Directive) (Block, error)
}{
	"code":     {"{{code SYMBOL...}}", math.MaxInt, (*Page).code},
	"example":  {"{{example NAME}}", 1, (*Page).example},
	"output":   {"{{output NAME}}", 1, (*Page).example},
	"scenario": {"{{scenario NAME.txt}}", 1, (*Page).scenario},
	"file":     {"{{file PATH}}", 1, (*Page).file},
	"figure":   {"{{figure PATH}} or {{figure KIND TRACE ARG...}}", math.MaxInt, (*Page).figure},
	"table":    {"{{table FILE.md#heading}}", 1, (*Page).table},
	"chart":    {`{{chart FILE.md#heading "WORK"...}}`, math.MaxInt, (*Page).chart},
	"core":     {"{{core FILE.go...}}", math.MaxInt, (*Page).core},
	"lab":      {"{{lab NAME.txt...}}", math.MaxInt, (*Page).lab},

	"exercises": {"{{exercises}}", 0, overview(ExerciseTable{})},
	"stuck":     {"{{stuck}}", 0, overview(StuckNotes{})},
	"symbols":   {"{{symbols}}", 0, overview(SymbolIndex{})},
}

// directive returns what a directive stands for.
func (p *Page) directive(d *markup.Directive) (Block, error) {
	verb, ok := verbs[d.Verb]
	switch {
	case d.Verb == "":
		return nil, nil
	case !ok:
		return nil, missing.Errorf(d.Verb, maps.Keys(verbs), "unknown directive %q", d.Verb)
	case len(d.Args) < min(1, verb.most) || len(d.Args) > verb.most:
		return nil, fmt.Errorf("expected %s", verb.form)
	}
	return verb.resolve(p, d)
}

// overview stands for something that is drawn from the whole book.
func overview(block Block) func(*Page, *markup.Directive) (Block, error) {
	return func(*Page, *markup.Directive) (Block, error) { return block, nil }
}

// code gathers declarations into listings.
func (p *Page) code(d *markup.Directive) (Block, error) {
	var listings Listings
	for _, arg := range d.Args {
		s, err := p.symbol(markup.ParseRef(arg))
		if p.report(d.At, err); err == nil {
			listings = listings.with(s)
		}
	}
	return listings, nil
}

// with adds a declaration, in a new listing if the file changes.
func (listings Listings) with(s *source.Symbol) Listings {
	if len(listings) == 0 || listings[len(listings)-1].File != s.File {
		listings = append(listings, Listing{File: s.File})
	}
	last := &listings[len(listings)-1]
	last.Symbols = append(last.Symbols, s)
	if !slices.Contains(last.Ranges, s.Lines) {
		last.Ranges = append(last.Ranges, s.Lines)
	}
	return listings
}

// example parts an example function from its output.
func (p *Page) example(d *markup.Directive) (Block, error) {
	s, err := p.symbol(markup.ParseRef(d.Args[0]))
	if err != nil {
		return nil, err
	}
	if s.Example == nil {
		return nil, fmt.Errorf("%s is not an example with an Output comment, so go test does not check what it prints", s.Name)
	}
	return Example{
		Code: Listing{s.File, []*source.Symbol{s}, []textfile.Range{
			{First: s.Lines.First, Last: s.Example.Line - 1},
			{First: s.Lines.Last, Last: s.Lines.Last},
		}},
		HideCode: d.Verb == "output",
		Output:   s.Example.Output,
		Command:  fmt.Sprintf("go test -v -run %s %s", runPattern(s), shellWord("./"+s.File.Package.Dir)),
	}, nil
}

// runPattern returns the argument of -run that picks an example, and not also
// those whose names begin with its own.
func runPattern(example *source.Symbol) string {
	for _, f := range example.File.Package.Files {
		for _, s := range f.Symbols {
			if s.Example != nil && s.Name != example.Name && strings.HasPrefix(s.Name, example.Name) {
				return `"` + example.Name + `$"`
			}
		}
	}
	return example.Name
}

// scenario reads a script and the trace beside it.
func (p *Page) scenario(d *markup.Directive) (Block, error) {
	script, err := p.read(d.Args[0])
	if err != nil {
		return nil, err
	}
	trace, err := p.book.ReadText(strings.TrimSuffix(script.Path, path.Ext(script.Path)) + ".trace")
	s := Scenario{Script: script, Trace: trace}
	if chapter := path.Dir(path.Dir(script.Path)); p.book.Code.Packages[chapter+"/lab"] != nil {
		s.Command = fmt.Sprintf("go run ./cmd/lab %s %s", shellWord(path.Base(chapter)), shellWord(script.Path))
	}
	return s, err
}

// shellWord quotes a word, if it needs it, so that sh takes it as text.
func shellWord(word string) string {
	if !strings.ContainsAny(word, " \t\n'\"`$&|;<>()[]{}*?!#~\\") {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// file reads a whole file.
func (p *Page) file(d *markup.Directive) (Block, error) {
	text, err := p.read(d.Args[0])
	return Text{text}, err
}

// figure draws a figure from a description, or from a trace.
func (p *Page) figure(d *markup.Directive) (Block, error) {
	text, err := p.read(d.Args[min(1, len(d.Args)-1)])
	if err != nil {
		return nil, err
	}
	src := diagrams.Source{File: text.Path, Text: string(text.Text), Label: p.Plain(d)}
	if src.Label == "" {
		src.Label = path.Base(text.Path)
	}
	src.Link = func(at diag.Pos, dest string) string {
		target, err := p.follow(text.Path, dest)
		p.report(at, err)
		return target.From(route.Page(p.Host))
	}
	p.figures++
	figure := Figure{Number: p.figures}
	if len(d.Args) == 1 {
		figure.SVG, err = diagrams.FromText(src)
	} else {
		figure.SVG, err = diagrams.FromTrace(src, d.Args[0], d.Args[2:])
	}
	return figure, err
}

// core finds the files that a chapter calls its core.
func (p *Page) core(d *markup.Directive) (Block, error) {
	var core Core
	for _, name := range d.Args {
		text, err := p.read(name)
		if p.report(d.At, err); err != nil {
			continue
		}
		files := p.book.Code.FilesAt(text.Path)
		if files == nil {
			p.problems.Addf(d.At, "%s is not a Go file of the book", text.Path)
		}
		core = append(core, files...)
	}
	return core, nil
}

// read reads a text file that this page names.
func (p *Page) read(name string) (*textfile.File, error) {
	located, err := load.Locate(p.Path, name)
	if err != nil {
		return nil, err
	}
	return p.book.ReadText(located)
}
