package theme

import (
	"html/template"
	"io"
)

// NotFound is the page that static hosts send for an address that has no file.
const NotFound = "404.html"

var notFound = template.Must(template.New("").Parse(gather("frame.html", "notfound.html")))

// WriteNotFound writes that page, with contents whose links start from the top
// of the site. It is shown at addresses from which no relative link is right,
// so it carries its styles, and looks for the top before it shows the contents.
func WriteNotFound(w io.Writer, book string, contents template.HTML) error {
	return notFound.ExecuteTemplate(w, "not found", struct {
		Book     string
		CSS      template.CSS
		Contents template.HTML
	}{book, template.CSS(gather("page.css", "prose.css")), contents})
}
