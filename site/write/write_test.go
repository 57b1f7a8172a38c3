package write_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/looptolog/site/sitetest"
	"example.com/looptolog/site/write"
)

type folder = sitetest.Folder

func writeSite(dir string, site folder) error {
	files := map[string][]byte{}
	for name, text := range site {
		files[name] = []byte(text)
	}
	return write.Site(dir, files)
}

func mustWrite(t *testing.T, dir string, site folder) {
	t.Helper()
	if err := writeSite(dir, site); err != nil {
		t.Fatal(err)
	}
}

// refused checks that a site is not written, because of a file, and that
// nothing has changed.
func refused(t *testing.T, dir string, site folder, culprit string) {
	t.Helper()
	before := sitetest.Read(t, dir)
	if err := writeSite(dir, site); err == nil || !strings.Contains(err.Error(), culprit) {
		t.Errorf("the error is %v; it should name %s", err, culprit)
	}
	sitetest.Read(t, dir).Expect(t, before)
}

// Each case has what someone puts in the folder before the first build, and
// between that and the second.
func TestSecondBuild(t *testing.T) {
	first := folder{"index.html": "1", "old/a/p.html": "p", "pic.png": "pic"}
	second := folder{"index.html": "2", "new/q.html": "q"}
	for name, c := range map[string]struct {
		before, between, kept folder
		inTheWay              string
	}{
		"stale files go":           {},
		"their files stay":         {before: folder{"CNAME": "x"}, between: folder{"old/a/mine": "y"}, kept: folder{"CNAME": "x", "old/a/mine": "y"}},
		"their picture goes stale": {before: folder{"pic.png": "pic"}, kept: folder{"pic.png": "pic"}},
		"an edited stale page":     {between: folder{"old/a/p.html": "edited"}, kept: folder{"old/a/p.html": "edited"}},
		"an edited page":           {between: folder{"index.html": "edited"}, inTheWay: "index.html"},
		"their page":               {before: folder{"new/q.html": "mine"}, inTheWay: "new/q.html"},
		"a folder for a page":      {before: folder{"new/q.html/mine": ""}, inTheWay: "new/q.html"},
		"a file for a folder":      {before: folder{"new": "mine"}, inTheWay: "new"},
		"a damaged manifest":       {between: folder{write.ManifestName: "mine"}, inTheWay: write.ManifestName},
	} {
		t.Run(name, func(t *testing.T) {
			dir := c.before.Write(t, filepath.Join(t.TempDir(), "out"))
			mustWrite(t, dir, first)
			if c.between.Write(t, dir); c.inTheWay != "" {
				refused(t, dir, second, c.inTheWay)
				return
			}
			mustWrite(t, dir, second)
			want := t.TempDir()
			mustWrite(t, want, second)
			sitetest.Read(t, dir).Expect(t, sitetest.Read(t, c.kept.Write(t, second.Write(t, want))))
		})
	}
}

func TestEmptiedFoldersGoAndUnchangedFilesAreLeftAlone(t *testing.T) {
	dir := t.TempDir()
	mustWrite(t, dir, folder{"same": "1", "old/a/p": "p"})
	before, err := os.Stat(filepath.Join(dir, "same"))
	if err != nil {
		t.Fatal(err)
	}
	mustWrite(t, dir, folder{"same": "1"})
	if after, err := os.Stat(filepath.Join(dir, "same")); err != nil || !os.SameFile(before, after) {
		t.Errorf("an unchanged file was replaced (%v)", err)
	}
	if _, err := os.Stat(filepath.Join(dir, "old")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the emptied folder is still there (%v)", err)
	}
}

func TestSymbolicLinksAreNotWrittenThrough(t *testing.T) {
	theirs := folder{"p.html": "p"}
	outside, dir := theirs.Write(t, t.TempDir()), t.TempDir()
	mustWrite(t, dir, folder{"moved/p.html": "p"})
	if err := os.RemoveAll(filepath.Join(dir, "moved")); err != nil {
		t.Fatal(err)
	}
	sitetest.Symlink(t, outside, filepath.Join(dir, "moved"))
	sitetest.Symlink(t, filepath.Join(outside, "p.html"), filepath.Join(dir, "page.html"))

	refused(t, dir, folder{"page.html": "new"}, "page.html")
	refused(t, dir, folder{"moved/p.html": "new"}, "moved")
	mustWrite(t, dir, folder{"other.html": ""}) // which makes moved/p.html stale
	sitetest.Read(t, outside).Expect(t, theirs)
}

// To macOS and Windows, the old name and the new are one file.
func TestANameMayChangeOnlyItsCase(t *testing.T) {
	dir, want := t.TempDir(), t.TempDir()
	renamed := folder{"pic.png": "pic", "page.html": "2"}
	mustWrite(t, dir, folder{"Pic.PNG": "pic", "Page.html": "1"})
	mustWrite(t, dir, renamed)
	mustWrite(t, want, renamed)
	sitetest.Read(t, dir).Expect(t, sitetest.Read(t, want))
}
