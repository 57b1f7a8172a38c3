package home_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"example.com/looptolog/internal/home"
)

func TestAnchorMakesFoldersAbsoluteOrDropsThem(t *testing.T) {
	root := t.TempDir()
	book := fstest.MapFS{"go.mod": {Data: []byte("module m\nreplace a => ./modules/a\nreplace b => c v1.0.0\n")}, "other": {}}
	for root, want := range map[string]string{
		root: "module m replace a => " + filepath.ToSlash(root) + "/modules/a replace b => c v1.0.0",
		"":   "module m replace b => c v1.0.0",
	} {
		anchored, err := home.Anchor(book, root)
		if err != nil {
			t.Fatal(err)
		}
		text, _ := fs.ReadFile(anchored, "go.mod")
		if got := strings.Join(strings.Fields(strings.ReplaceAll(string(text), `"`, "")), " "); got != want {
			t.Errorf("in %q, go.mod is %q, want %q", root, got, want)
		}
		if _, err := fs.Stat(anchored, "other"); err != nil {
			t.Errorf("the rest of the book is gone: %v", err)
		}
	}
}

func TestNoLinkLeadsOutOfACheckout(t *testing.T) {
	top := t.TempDir()
	if err := os.CopyFS(top, fstest.MapFS{"book/chapters/README.md": {}, "private": {}}); err != nil {
		t.Fatal(err)
	}
	root := filepath.Join(top, "book")
	if err := os.Symlink("../private", filepath.Join(root, "link")); err != nil {
		t.Skip("this system makes no symbolic links:", err)
	}
	book, err := home.Open("", filepath.Join(root, "chapters"), nil)
	if err != nil || book.Root != root {
		t.Fatalf("opened %v (error: %v), want the book in %s", book, err, root)
	}
	defer book.Close()
	if _, err := fs.ReadFile(book, "link"); err == nil {
		t.Error("a file outside the book was read")
	}
}
