package main

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"strings"
	"testing"

	"example.com/looptolog/internal/home"
	"example.com/looptolog/site/sitetest"
)

func TestServeRefusesBadAddresses(t *testing.T) {
	contains(t, command(t, 2, "-listen", ":0"), "-listen needs -serve")
	contains(t, command(t, 1, "-serve", "-listen", "0.0.0.0:0"), "0.0.0.0:0 is not a loopback address")
}

func TestServePrintsItsPortAndWritesThePlainSite(t *testing.T) {
	root, out, plain := small.Write(t, t.TempDir()), t.TempDir(), t.TempDir()
	book, err := home.Open(root, "", nil)
	if err != nil {
		t.Fatal(err)
	}
	defer book.Close()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	said, stdout := io.Pipe()
	go func() { stdout.CloseWithError(serve(ctx, book, out, "localhost:0", true, stdout)) }()
	address := ""
	for lines := bufio.NewScanner(said); lines.Scan() && !strings.HasSuffix(lines.Text(), "Built the book"); {
		if line := strings.TrimSpace(lines.Text()); strings.HasPrefix(line, "http://") {
			address = line
		}
	}
	if answer, err := http.Head(address); err != nil || answer.StatusCode != http.StatusOK {
		t.Errorf("the printed address %q gives %v, %v", address, answer, err)
	}
	stop()
	if _, err := io.ReadAll(said); err != nil {
		t.Fatal(err)
	}
	command(t, 0, "-root", root, "-out", plain)
	sitetest.Read(t, out).Expect(t, sitetest.Read(t, plain))
}
