package preview_test

import (
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/robustio"
	"golang.org/x/net/websocket"

	"example.com/looptolog/site/preview"
)

func TestOnlyLoopbackIsListenedOn(t *testing.T) {
	for address, want := range map[string]string{
		"0.0.0.0:0": "not a loopback", "[::]:0": "not a loopback", "book.invalid:0": "not a loopback", "4000": "not an address",
	} {
		if _, err := preview.Listen(address); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("listening on %s gives %v, want %q", address, err, want)
		}
	}
}

func TestOnlyTheSiteIsServedAndOnlyToThisMachine(t *testing.T) {
	d := start(t, small, "Built")
	d.serves("", 200, "<title>Notes")
	d.serves("chapters/a", 200, "<title>A", "Host", "localhost:1234")
	for _, name := range []string{prose, "chapters/a/a.go", "chapters/../" + prose, "no/such.html"} {
		d.serves(name, 404, "preview.js")
	}
	for _, host := range []string{"book.invalid", "localhost.book.invalid:4000", "127.0.0.1.book.invalid"} {
		d.serves("", 403, "only to localhost", "Host", host)
	}
	if _, err := websocket.Dial("ws"+d.url[len("http"):]+".preview/news", "", "http://book.invalid"); err == nil {
		t.Error("a page of another origin may listen to the preview")
	}
}

func TestEveryKindOfSaveIsSeen(t *testing.T) {
	t.Parallel()
	d := start(t, small, "Built")
	d.save(prose, "# A\n\nRenamed over.\n\n{{code F}}\n")
	d.built("Rebuilt for " + prose)
	d.serves(page, 200, "Renamed over.")

	// On a drive with coarse times, neither the size nor the time need move.
	const code = "chapters/a/a.go"
	before, err := os.Stat(d.path(code))
	d.must(err)
	folder{"next": strings.Replace(small[code], "111", "222", 1)}.Write(t, d.root)
	d.must(os.Chtimes(d.path("next"), before.ModTime(), before.ModTime()))
	d.must(robustio.Rename(d.path("next"), d.path(code)))
	d.built("Rebuilt for " + code)
	d.serves(page, 200, "222")

	d.save("chapters/a/new.go", "package a\n")
	d.built("Rebuilt for chapters/a")
	d.serves("chapters/a/new.go.html", 200, "new.go")
	d.must(os.Remove(d.path("chapters/a/new.go")))
	d.built("chapters/a/new.go")
	d.serves("chapters/a/new.go.html", 404, "")
}

func TestProseCanNameCodeThatWasNotLoaded(t *testing.T) {
	t.Parallel()
	book := maps.Clone(small)
	book["lib/lib.go"] = "package lib\n\nfunc G() int { return 333 }\n"
	d := start(t, book, "Built")
	d.save(prose, "# A\n\n{{code ../../lib:G}}\n")
	d.built("Rebuilt")
	d.serves(page, 200, "333")
}

func TestFaultyCodeIsStillReportedAfterAnEditOfProse(t *testing.T) {
	t.Parallel()
	d := start(t, small, "Built")
	d.save("chapters/a/bad.go", "package a\n\nfunc {\n")
	d.built("bad.go:3")
	d.save(prose, "# A\n")
	d.built("bad.go:3")
}

func TestFilesThatAreNotTheBookAreIgnored(t *testing.T) {
	t.Parallel()
	d := start(t, small, "Built")
	litter := folder{"site/public/index.html": "", "workspace/chapters/a/a.go": ""}
	for _, name := range []string{".README.md.swp", "README.md~", "#README.md#", ".#a.go", "4913", "a.go.bak", "a.go___jb_tmp___", ".DS_Store"} {
		litter["chapters/a/"+name] = "x"
	}
	litter.Write(t, d.root)
	d.save("chapters/b.md", "# B again\n")
	if logged := d.built("b.md"); !strings.HasSuffix(logged, " Rebuilt for chapters/b.md\n") || strings.Count(logged, "\n") > 1 {
		t.Errorf("only chapters/b.md should have caused a build:\n%s", logged)
	}
}
