// Package labs adds the labs to a rendered site: the chapters' own code,
// compiled to WebAssembly, and the player that draws what it does. A page only
// marks the place of a lab, so a site without this step is whole too.
package labs

import (
	"embed"
	"encoding/json"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"example.com/looptolog/site/render"
	"example.com/looptolog/site/resolve"
	"example.com/looptolog/site/route"
	"example.com/looptolog/site/theme"
)

// The files that a page loads when one of its labs is opened.
const (
	Player = "assets/lab.js"
	Styles = "assets/lab.css"
)

// Code returns the file that has the compiled lab of the chapter in a folder.
func Code(chapter string) string { return "assets/labs/" + path.Base(chapter) + ".js" }

//go:embed *.js *.css main.go.txt
var embedded embed.FS

// text joins embedded files. A checkout with CRLF line ends gives the same
// bytes as any other.
func text(names ...string) (joined []byte) {
	for _, name := range names {
		data, _ := fs.ReadFile(embedded, name)
		joined = append(joined, strings.ReplaceAll(string(data), "\r\n", "\n")...)
	}
	return joined
}

// A lab is what the player knows of one. Addresses are from the lab's page.
type lab struct {
	Dir     string            `json:"dir"`
	Presets []preset          `json:"presets"`
	Symbols map[string]string `json:"symbols"` // addresses, by FOLDER:NAME
}

type preset struct {
	Path    string `json:"path"`
	Title   string `json:"title"`
	Predict string `json:"predict"`
	Script  string `json:"script"`
	Bug     *bug   `json:"bug,omitempty"`
}

type bug struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	Href  string `json:"href"`
	Trace string `json:"trace"`
}

// Add adds a book's labs to its site. If it has none, nothing is compiled.
func (c *Compiler) Add(files render.Files, book *resolve.Book) error {
	labs, dirs := make(map[string]lab), make(map[string]bool)
	for _, page := range book.Pages {
		for _, l := range page.Labs {
			labs[l.ID], dirs[l.Dir] = describe(book, l, route.Page(page.Path)), true
		}
	}
	if len(labs) == 0 {
		return nil
	}
	if err := c.compile(book.Code, slices.Sorted(maps.Keys(dirs))); err != nil {
		return err
	}
	data, err := json.Marshal(labs)
	if err != nil {
		return err
	}
	for chapter, p := range c.programs {
		files[Code(chapter)] = p.script
	}
	files[Styles] = text("player.css", "panels.css")
	files[Player] = slices.Concat([]byte(`(() => {"use strict";`+"\nconst labs = "), data, []byte(";\n"),
		text("run.js", "trace.js", "panels.js", "editor.js", "player.js"), []byte("})();\n"))
	for name, door := range Doors() {
		files[name] = slices.Concat(files[name], door)
	}
	return nil
}

// Doors returns what a site with labs has at the end of its script and its
// stylesheet: the way into each lab.
func Doors() render.Files {
	return render.Files{
		"assets/book.js":  theme.Lean(string(text("door.js"))),
		"assets/book.css": theme.Lean(string(text("door.css"))),
	}
}

// describe gathers what the player needs for a lab on a page.
func describe(book *resolve.Book, l resolve.Lab, page string) lab {
	d := lab{Dir: l.Dir, Symbols: make(map[string]string)}
	for _, p := range l.Presets {
		offered := preset{Path: p.Path, Title: p.Title, Predict: p.Predict, Script: p.Script}
		if e := p.Exercise; e != nil {
			offered.Bug = &bug{e.ID, e.Title, resolve.ExerciseTarget(e.Exercise).From(page), p.Bug}
		}
		d.Presets = append(d.Presets, offered)
	}
	for _, f := range sources(book.Code, l.Dir+"/lab") {
		if dir := f.Package.Dir; !strings.HasPrefix(dir, "chapters/") || path.Base(dir) == "lab" && dir != l.Dir+"/lab" {
			continue
		}
		for _, s := range f.Symbols {
			if best, err := book.Code.Lookup(f.Package.Dir, s.Name); err == nil && !s.Member {
				d.Symbols[f.Package.Dir+":"+s.Name] = route.Line(best.File.Path, best.Line).From(page)
			}
		}
	}
	return d
}
