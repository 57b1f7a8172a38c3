// Package route says where in the site each file of the book appears. The
// site mirrors the book's folders, and every link in it is relative.
package route

import (
	"net/url"
	"path"
	"strconv"
	"strings"
)

// Contents is the file that makes a folder a book, and Front is its page.
const (
	Contents = "chapters/README.md"
	Front    = "index.html"
)

// Print is the page that has the whole book.
const Print = "print.html"

// IsProse reports whether a file is Markdown.
func IsProse(file string) bool { return path.Ext(file) == ".md" }

// Page returns the page for a file of prose or of Go.
func Page(file string) string {
	switch {
	case file == Contents:
		return Front
	case strings.HasSuffix(file, "/README.md"):
		return path.Dir(file) + "/index.html"
	}
	return strings.TrimSuffix(file, ".md") + ".html"
}

// A Target is where a link goes: a file of the site, or an outside address.
type Target struct {
	File, Fragment string
	Outside        string
}

// Line returns the target that is one line of a Go file.
func Line(file string, line int) Target {
	return Target{File: Page(file), Fragment: "L" + strconv.Itoa(line)}
}

// From returns the address of the target, as a link on page must give it.
func (t Target) From(page string) string {
	if t.Outside != "" {
		return t.Outside
	}
	u := url.URL{Fragment: t.Fragment}
	if t.File != page || t.Fragment == "" {
		dir, _ := path.Split(page)
		up := ""
		for !strings.HasPrefix(t.File, dir) {
			dir, _ = path.Split(strings.TrimSuffix(dir, "/"))
			up += "../"
		}
		u.Path = up + t.File[len(dir):]
	}
	return u.String()
}
