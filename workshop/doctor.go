package workshop

import (
	"context"
	"fmt"
	"go/version"
	"net"
	"os"
	"strings"
	"time"

	"golang.org/x/mod/modfile"

	"example.com/looptolog/internal/gosrc"
	"example.com/looptolog/workshop/kit"
)

// A checkup is one visit to the doctor.
type checkup struct {
	*session
	source  gosrc.Files
	scratch kit.Scratch
	race    bool
}

// doctor checks a laptop and fills its build cache. It stops at the first fault,
// since most checks rest on those before them.
func (s *session) doctor(ctx context.Context, _ []string) error {
	c := &checkup{session: s}
	defer func() { c.scratch.Close() }()
	for _, check := range []struct {
		name   string
		run    func(context.Context) (finding string, err error)
		remedy string
	}{
		{"folder", c.folder, "work in a folder that you can write to, and see that the disk has room"},
		{"go", c.goVersion, "install the current Go from https://go.dev/dl, and put it on the PATH"},
		{"loopback", c.loopback, "have the firewall allow connections to 127.0.0.1"},
		{"modules", c.modules, "connect to the network, or work in a folder that pack wrote"},
		{"race", c.raceDetector, ""},
		{"build", c.warm, "the book's code does not compile here"},
	} {
		done := s.compiling()
		finding, err := check.run(ctx)
		if done(); ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			s.sayf("%-9s %v\n\nNot ready: %s.", check.name, err, check.remedy)
			return errReported
		}
		s.sayf("%-9s %s", check.name, finding)
	}
	s.sayf("\nReady.")
	return nil
}

// folder writes where the workspaces go, and where their code is compiled.
func (c *checkup) folder(context.Context) (_ string, err error) {
	if err := os.MkdirAll(c.shelf, 0o777); err != nil {
		return "", err
	}
	probe, err := os.MkdirTemp(c.shelf, ".doctor-")
	if err != nil {
		return "", err
	}
	defer os.Remove(probe)
	if c.source, err = kit.Server(c.book.FS); err == nil {
		c.scratch, err = kit.NewScratch(c.source.With(gosrc.Files{"probe/main.go": []byte("package main\n\nfunc main() {}\n")}))
	}
	return c.path(c.shelf) + " can be written", err
}

// goVersion compares the go command with what go.mod asks for.
func (c *checkup) goVersion(ctx context.Context) (string, error) {
	mod, err := modfile.ParseLax("go.mod", c.source["go.mod"], nil)
	if err != nil {
		return "", err
	}
	out, err := c.scratch.Go(ctx, "env", "GOVERSION")
	have := out[strings.LastIndex(out, "\n")+1:] // after any word of a download
	if release, _, _ := strings.Cut(have, " "); err == nil && mod.Go != nil && version.IsValid(release) && version.Compare(release, "go"+mod.Go.Version) < 0 {
		err = fmt.Errorf("this is %s, and the book needs %s", have, mod.Go.Version)
	}
	return have, err
}

// loopback connects to a listener of its own, as the tests of sockets do.
func (c *checkup) loopback(ctx context.Context) (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	defer listener.Close()
	conn, err := (&net.Dialer{Timeout: 10 * time.Second}).DialContext(ctx, "tcp", listener.Addr().String())
	if err != nil {
		return "", err
	}
	return "works", conn.Close()
}

// modules finds every package that is needed, and fetches it if it can.
func (c *checkup) modules(ctx context.Context) (string, error) {
	_, err := c.scratch.Go(ctx, "list", "-deps", "-test", "-f", "{{/* only errors */}}", "./...")
	return "all present", err
}

// raceDetector tries it. The workshop can do without.
func (c *checkup) raceDetector(ctx context.Context) (string, error) {
	if _, err := c.scratch.Go(ctx, "run", "-race", "./probe"); err != nil {
		return "does not work, most likely for want of a C compiler; check will do without", nil
	}
	c.race = true
	return "works", nil
}

// warm compiles what check and run will.
func (c *checkup) warm(ctx context.Context) (string, error) {
	_, err := c.scratch.Go(ctx, "list", "-export", "-deps", "-test", fmt.Sprint("-race=", c.race), "./chapters/...")
	if err == nil {
		_, err = kit.Build(ctx, c.source, os.DevNull)
	}
	return "the tests and jobd are compiled, and in the cache", err
}
