package markup

import (
	"strings"
	"testing"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"

	"example.com/looptolog/internal/textfile"
)

// FuzzParse checks that each problem and directive is at a line of the prose, and
// that in sound prose each link to a footnote has one link back.
func FuzzParse(f *testing.F) {
	f.Add("# a\n{{code \"a b\" c}}\n{{chart a#b}}\nA [`b`] c![^1]\n\n[^1]: d[^2][^1]\n[^2]:\n")
	f.Add("- > [!TIP] *a*\n  > |a[^n]|`\\|`|\n  > |-|-|\n  >\n  > [^n]: [b][c]\n\n<!-- c -->\n[c]: d\n")
	f.Fuzz(func(t *testing.T, saved string) {
		text, err := textfile.Read("f", strings.NewReader(saved))
		if err != nil {
			return
		}
		doc := Parse(textfile.NewFile("f", text))
		for _, p := range doc.Problems {
			if p.Line < 1 || p.Line > doc.LineCount() {
				t.Errorf("%v is outside the %d lines", p, doc.LineCount())
			}
		}
		for _, d := range doc.Directives {
			if line := doc.Slice(textfile.Range{First: d.At.Line, Last: d.At.Line}); !strings.Contains(string(line), "{{") {
				t.Errorf("a directive is placed at %q", line)
			}
		}
		if doc.Problems != nil {
			return
		}
		unpaired := make(map[[2]int]int)
		walk(doc.Root, func(n ast.Node) {
			switch n := n.(type) {
			case *extast.FootnoteLink:
				unpaired[[2]int{n.Index, n.RefIndex}]++
			case *extast.FootnoteBacklink:
				unpaired[[2]int{n.Index, n.RefIndex}]--
			}
		})
		for link, n := range unpaired {
			if n != 0 {
				t.Errorf("use %d of footnote %d has %d more links than links back", link[1], link[0], n)
			}
		}
	})
}
