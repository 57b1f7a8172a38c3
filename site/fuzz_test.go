package site_test

import (
	"regexp"
	"strings"
	"testing"

	"example.com/looptolog/site"
	"example.com/looptolog/site/sitetest"
)

// FuzzBuild checks that any prose is either refused with a place, or becomes a
// site with no dead link, in which no text has become markup.
func FuzzBuild(f *testing.F) {
	f.Add(ticks(everything))
	f.Add("a[^1] ![b](c.json) [c][d] <https://x.org>\n\n[^1]: e[^2]\n[^2]: # f\n\n[d]: #f\n")
	f.Add("- > [!TIP]\n  > | a |\n  > |---|\n\n\t{{code Red}}\n<!-- b -->\n事件\n**「c」**\n===\n")
	f.Add("# c\n{{chart #c \"w\"}}\n<evil>![^a]\n\n[^a]: [^a]\n\n|Work|Ours|Peer|Theirs|Ratio|Goal|\n|-|-|-|-|-|-|\n|w|1|<evil>|2|\n")
	f.Add("# t\n{{table #t}}\n\n> [^a]: x\n\n| [^a] <evil> |\n|-|\n")
	placed := regexp.MustCompile(`^[^:]+:[1-9]\d*: `)
	f.Fuzz(func(t *testing.T, text string) {
		files, err := site.Build(chapter(text).fs())
		if err != nil && !placed.MatchString(err.Error()) {
			t.Errorf("this problem has no file and line: %v", err)
		}
		has(t, files, page, "!<evil")
		for _, dead := range sitetest.DeadLinks(files) {
			// An address outside the book is the author's affair.
			if !strings.HasSuffix(dead, "fetched from outside") && !strings.HasSuffix(dead, "not an address") {
				t.Error(dead)
			}
		}
	})
}
