package load

import (
	"fmt"
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/util"

	"example.com/looptolog/site/route"
)

// An Address is the destination of a link: a place in the book, or a URL.
type Address struct {
	Path, Fragment string
	Outside        string
}

// outside matches the links that may leave the book.
var outside = regexp.MustCompile(`^(?i:https?://|mailto:)`)

// Address reads a link's destination, as written in the file from. A link to
// a folder that has a README.md is a link to that.
func (b *Book) Address(from, dest string) (Address, error) {
	if outside.MatchString(dest) {
		return Address{Outside: string(util.URLEscape([]byte(dest), false))}, nil
	}
	u, err := url.Parse(dest)
	if err != nil { // such as 100%.md, which means what it says
		u = new(url.URL)
		u.Path, u.Fragment, _ = strings.Cut(dest, "#")
	}
	switch {
	case u.Scheme != "" || u.Host != "":
		return Address{}, fmt.Errorf("the link %s is neither a relative path nor an http, https or mailto address", dest)
	case u.Path == "":
		return Address{Path: from, Fragment: u.Fragment}, nil
	}
	name, err := Locate(from, u.Path)
	if err != nil {
		return Address{}, err
	}
	if readme := path.Join(name, "README.md"); !route.IsProse(name) && b.exists(readme) {
		name = readme
	}
	return Address{Path: name, Fragment: u.Fragment}, nil
}
