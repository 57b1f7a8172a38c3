// Package theme is the look of the site: the frame around every page, its
// stylesheets and its scripts.
package theme

import (
	"bytes"
	"embed"
	"html/template"
	"io"
	"io/fs"
	"strings"

	"example.com/looptolog/diagrams"
)

// Where the theme's script looks for the prose and the symbols of the book.
const (
	SearchIndex = "assets/search.js"
	SymbolData  = "assets/search-symbols.js"
)

// Every stylesheet and script of this folder is part of every page. What is
// loaded only where or when it is wanted belongs in a folder below.
//
//go:embed *.css *.js *.html *.svg finding projector source
var parts embed.FS

var frame = template.Must(template.New("frame").Parse(gather("frame.html")))

// gather joins the parts that match some patterns, in that order and each once.
// A checkout with CRLF line ends gives the same text as any other.
func gather(patterns ...string) string {
	var joined strings.Builder
	done := make(map[string]bool)
	for _, pattern := range patterns {
		names, _ := fs.Glob(parts, pattern)
		for _, name := range names {
			if text, _ := parts.ReadFile(name); !done[name] {
				done[name] = true
				joined.Write(text)
			}
		}
	}
	return strings.ReplaceAll(joined.String(), "\r\n", "\n")
}

// Lean returns a script or stylesheet that every page loads, less its
// indentation and the comments that begin a line.
func Lean(source string) (text []byte) {
	for rest := source; rest != ""; {
		if rest = strings.TrimLeft(rest, " \r\n"); strings.HasPrefix(rest, "/*") {
			_, rest, _ = strings.Cut(rest, "*/")
			continue
		}
		var line string
		if line, rest, _ = strings.Cut(rest, "\n"); line != "" && !strings.HasPrefix(line, "//") {
			text = append(append(text, strings.TrimSuffix(line, "\r")...), '\n')
		}
	}
	return text
}

// tight drops the spaces that CSS has no need of. The theme has no string with
// one of these in it.
var tight = strings.NewReplacer("; }\n", "}", " { ", "{", " {\n", "{", "; ", ";", ";\n", ";", ": ", ":", ", ", ",", " > ", ">")

// Assets returns the theme's files, by their paths in the site.
func Assets() map[string][]byte {
	styles := Lean(diagrams.CSS + gather("page.css", "prose.css", "code.css", "*.css"))
	return map[string][]byte{
		"assets/book.css": []byte(tight.Replace(string(styles))),
		"assets/book.js":  Lean(gather("controls.js", "*.js")),
		"assets/icon.svg": []byte(gather("icon.svg")),

		"assets/source.css":    []byte(gather("source/*.css")),
		"assets/finder.css":    []byte(gather("finding/*.css")),
		"assets/finder.js":     []byte("(() => {\n\"use strict\";\n" + gather("finding/data.js", "finding/*.js") + "})();\n"),
		"assets/projector.css": []byte(gather("projector/*.css")),
		"assets/projector.js":  []byte(gather("projector/*.js")),
	}
}

// A Frame is what surrounds the main matter of a page.
type Frame struct {
	Book  string // the book's title
	Title string // the page's; empty for the front page
	Kind  string // the classes of its body
	Root  string // the way from the page to the top of the site
	Nav   template.HTML
}

// Write writes a whole page. The main matter is HTML, and goes past the
// template, which would copy it several times.
func Write(w io.Writer, f Frame, main []byte) error {
	if err := frame.ExecuteTemplate(w, "before", f); err != nil {
		return err
	}
	if _, err := w.Write(main); err != nil {
		return err
	}
	return frame.ExecuteTemplate(w, "after", f)
}

// Cut cuts a page that [Write] wrote around its main matter.
func Cut(page []byte) (before, main, after []byte) {
	_, rest, _ := bytes.Cut(page, []byte("<main "))
	_, rest, _ = bytes.Cut(rest, []byte(">"))
	end := max(bytes.LastIndex(rest, []byte("</main>")), 0)
	return page[:len(page)-len(rest)], rest[:end], rest[end:]
}
