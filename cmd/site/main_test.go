package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/looptolog/site/sitetest"
)

type folder = sitetest.Folder

var small = folder{
	"chapters/README.md":   "# Notes\n\n- [A](a/README.md)\n",
	"chapters/a/README.md": "# A\n\n![A picture](p.png)\n",
	"chapters/a/p.png":     "picture",
}

// command runs the command, checks its exit status, and returns what it said.
func command(t *testing.T, status int, args ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	if got := run(args, &stdout, &stderr); got != status {
		t.Fatalf("site %q exited with %d, want %d:\n%s", args, got, status, &stderr)
	}
	if status != 0 && stdout.Len() > 0 {
		t.Errorf("site %q failed, yet printed %q", args, &stdout)
	}
	return stdout.String() + stderr.String()
}

func contains(t *testing.T, text string, pieces ...string) {
	t.Helper()
	for _, piece := range pieces {
		if !strings.Contains(text, piece) {
			t.Errorf("%q is missing from:\n%.2000s", piece, text)
		}
	}
}

func TestClosingMessage(t *testing.T) {
	root := small.Write(t, filepath.Join(t.TempDir(), "my book #1 100%"))
	contains(t, command(t, 0, "-root", root), "The book is in "+filepath.Join(root, "site", "public")+" (15 files).\n",
		"open this in a browser:\n\n    file:///", "/my%20book%20%231%20100%25/site/public/index.html\n")
}

func TestFindsTheBookItStandsIn(t *testing.T) {
	root := small.Write(t, t.TempDir())
	t.Chdir(filepath.Join(root, "chapters", "a"))
	command(t, 0)
	contains(t, sitetest.Read(t, root)["site/public/index.html"], "<title>Notes</title>")
}

func TestBuiltInBook(t *testing.T) {
	t.Chdir(t.TempDir())
	command(t, 0)
	contains(t, sitetest.Read(t, ".")["site/public/index.html"], "<title>Loop to Log</title>")
}

func TestUsage(t *testing.T) {
	contains(t, command(t, 0, "-h"), usage)
	contains(t, command(t, 2, "-output", "x"), "-output", usage)
	contains(t, command(t, 2, "book"), `unexpected argument "book"`, usage)
	contains(t, command(t, 1, "-root", t.TempDir()), "is not a book: it has no chapters/README.md")
}

func TestFailedBuildLeavesTheLastSite(t *testing.T) {
	root, out := small.Write(t, t.TempDir()), t.TempDir()
	command(t, 0, "-root", root, "-out", out)
	good := sitetest.Read(t, out)
	folder{"chapters/a/README.md": "# Changed\n\n{{file q.png}}\n"}.Write(t, root)
	contains(t, command(t, 1, "-root", root, "-out", out),
		"chapters/a/README.md:3: there is no file chapters/a/q.png; did you mean \"p.png\"?\n", "nothing was written")
	sitetest.Read(t, out).Expect(t, good)
}

func TestWritingIntoTheBookLosesNothing(t *testing.T) {
	t.Chdir(small.Write(t, t.TempDir()))
	command(t, 0, "-out", ".")
	contains(t, sitetest.Read(t, ".")["chapters/a/index.html"], `<img src="p.png" alt="A picture">`)

	folder{"chapters/README.md": "# Notes\n"}.Write(t, ".")
	command(t, 0, "-out", ".")
	sitetest.Read(t, "chapters/a").Expect(t, folder{"README.md": small["chapters/a/README.md"], "p.png": "picture"})
}

func TestSomeoneElsesFrontPage(t *testing.T) {
	theirs := folder{"index.html": "mine"}
	out := theirs.Write(t, t.TempDir())
	contains(t, command(t, 1, "-root", small.Write(t, t.TempDir()), "-out", out), "choose another folder:\n\tindex.html\n")
	sitetest.Read(t, out).Expect(t, theirs)
}

func TestSymbolicLinksCannotLeaveTheBook(t *testing.T) {
	top := folder{"outside/o.txt": "x", "book/in.txt": "x", "book/chapters/README.md": "{{file in}}\n{{file out}}\n![](dir/o.txt)\n"}.Write(t, t.TempDir())
	t.Chdir(filepath.Join(top, "book"))
	sitetest.Symlink(t, filepath.FromSlash("../in.txt"), "chapters/in")
	sitetest.Symlink(t, filepath.FromSlash("../../outside/o.txt"), "chapters/out")
	sitetest.Symlink(t, filepath.Join(top, "outside"), "chapters/dir")
	said := command(t, 1)
	contains(t, said, "README.md:2: cannot read chapters/out: ", "README.md:3: cannot read chapters/dir/o.txt: ")
	if strings.Contains(said, "README.md:1:") {
		t.Errorf("a link that stays inside the book was refused:\n%s", said)
	}
	if _, err := os.Stat("site"); err == nil {
		t.Error("the failed build made its output folder")
	}
}
