package preview_test

import (
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/robustio"

	"example.com/looptolog/internal/home"
	"example.com/looptolog/site/browsertest"
	"example.com/looptolog/site/preview"
	"example.com/looptolog/site/sitetest"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

type folder = sitetest.Folder

const (
	prose = "chapters/a/README.md"
	page  = "chapters/a/index.html"
)

var small = folder{
	"chapters/README.md": "# Notes\n\n- [A](a/README.md)\n- [B](b.md)\n",
	prose:                "# A\n\n{{code F}}\n",
	"chapters/a/a.go":    "package a\n\nfunc F() int { return 111 }\n",
	"chapters/b.md":      "# B\n",
}

// A log has an entry for each build.
type log chan string

func (l log) Write(entry []byte) (int, error) {
	l <- string(entry)
	return len(entry), nil
}

// A desk is a book on a disk, and its preview.
type desk struct {
	*testing.T
	root, url string
	log       log
}

// start previews a book until the test ends. Its first build says first.
func start(t *testing.T, book folder, first string) *desk {
	t.Helper()
	root := book.Write(t, t.TempDir())
	return startOn(t, &home.Book{FS: os.DirFS(root), Root: root}, first)
}

// startOn is start for a book that is already open.
func startOn(t *testing.T, book *home.Book, first string) *desk {
	t.Helper()
	l, err := preview.Listen(":0")
	if err != nil {
		t.Fatal(err)
	}
	d := &desk{t, book.Root, "http://" + l.Addr().String() + "/", make(log, 100)}
	ctx, stop := context.WithCancel(context.Background())
	done := make(chan error)
	go func() {
		done <- (&preview.Preview{Book: book, Labs: true, Log: d.log}).Serve(ctx, l)
	}()
	t.Cleanup(func() {
		stop()
		d.must(<-done)
	})
	d.built(first)
	return d
}

func (d *desk) must(err error) {
	if d.Helper(); err != nil {
		d.Fatal(err)
	}
}

func (d *desk) path(name string) string { return filepath.Join(d.root, name) }

// save saves a file as careful editors do, by renaming another over it.
func (d *desk) save(name, text string) {
	d.Helper()
	folder{name + ".tmp": text}.Write(d.T, d.root)
	d.must(robustio.Rename(d.path(name+".tmp"), d.path(name)))
}

// built waits for a build whose entry in the log has some text. It returns all
// that was logged meanwhile.
func (d *desk) built(want string) (logged string) {
	d.Helper()
	for !strings.Contains(logged, want) {
		select {
		case entry := <-d.log:
			logged += entry
		case <-time.After(time.Minute):
			d.Fatalf("no build said %q; they said:\n%s", want, logged)
		}
	}
	return logged
}

// serves checks the answer to a GET, which may have headers as name and value.
func (d *desk) serves(name string, status int, want string, header ...string) {
	d.Helper()
	r, err := http.NewRequest("GET", d.url+name, nil)
	d.must(err)
	for i := 0; i < len(header); i += 2 {
		r.Header.Set(header[i], header[i+1])
	}
	r.Host, r.Close = r.Header.Get("Host"), true
	answer, err := http.DefaultClient.Do(r)
	d.must(err)
	defer answer.Body.Close()
	body, err := io.ReadAll(answer.Body)
	if d.must(err); answer.StatusCode != status || !strings.Contains(string(body), want) {
		d.Errorf("/%s %q gives %d, want %d with %.200q:\n%.3000s", name, header, answer.StatusCode, status, want, body)
	}
}
