package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/looptolog"
)

const (
	siteColdWork  = "`site`: this book with its labs, into an empty folder"
	siteWarmWork  = "`site` again, with nothing changed"
	siteBareWork  = "`site -labs=false`, into an empty folder"
	siteServeWork = "`site -serve`, until it has given a chapter"

	labSmallWork = "`lab`: a scenario of the book's"
	labLargeWork = "`lab`: 100,000 registrations"

	listWork  = "`workshop list`"
	startWork = "`workshop start`"
	wrongWork = "`workshop check`, of a new wrong answer"
	rightWork = "`workshop check`, of a new right answer"

	jobdStartWork = "`jobd` on a new folder, until it is healthy"
	postWork      = "`POST /work`"
	stateWork     = "`GET /work/ID`"
	deadWork      = "`GET /dead`, a page of 100"
	healthWork    = "`GET /healthz`"
	metricsWork   = "`GET /metrics`"
	bookWork      = "The first chapter that is asked of `jobd`"
)

var commandSuite = suite{
	name: "Commands",
	rows: slices.Concat(
		alone("ms", siteColdWork, siteWarmWork, siteBareWork, siteServeWork, labSmallWork, labLargeWork),
		alone("ms", listWork, startWork, wrongWork, rightWork, jobdStartWork),
		alone("µs", postWork, stateWork, deadWork, healthWork, metricsWork),
		alone("ms", bookWork),
	),
	table: suite.plainTable,
	prepare: func(dir string) error {
		err := errors.Join(build(dir, "site", "lab", "workshop", "jobd"), os.CopyFS(filepath.Join(dir, "book"), looptolog.Book))
		if err == nil {
			_, err = timeCommands(dir) // to fill Go's build cache
		}
		return err
	},
	entrants: []entrant{{ours, timeCommands}},
}

// A session is a user at a terminal, in a folder of their own.
type session struct {
	series
	dir, home string
}

// timeCommands runs each command as its users do.
func timeCommands(dir string) (readings, error) {
	s := session{series{got: readings{}}, dir, filepath.Join(dir, "home")}
	defer os.RemoveAll(s.home)
	s.do(func() error { return os.Mkdir(s.home, 0o777) })
	s.site()
	s.lab()
	s.workshop()
	s.jobd()
	return s.got, s.err
}

// run times a command, which must end with a certain status.
func (s *session) run(work string, status int, name string, args ...string) {
	s.time(work, time.Millisecond, 1, func() error {
		cmd := exec.Command(program(s.dir, name), args...)
		cmd.Dir = s.home
		if out, err := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != status {
			return fmt.Errorf("the status is not %d: %v\n%s", status, err, out)
		}
		return nil
	})
}

// site builds and serves a copy of this book.
func (s *session) site() {
	book := filepath.Join(s.dir, "book")
	s.run(siteColdWork, 0, "site", "-root", book, "-out", "out")
	s.run(siteWarmWork, 0, "site", "-root", book, "-out", "out")
	s.run(siteBareWork, 0, "site", "-root", book, "-out", "bare", "-labs=false")
	s.time(siteServeWork, time.Millisecond, 1, func() error {
		preview, err := serve(program(s.dir, "site"), "-root", book, "-serve", "-labs=false")
		if err != nil {
			return err
		}
		defer preview.kill()
		return preview.await("/chapters/pool/", "The worker pool", time.Millisecond)
	})
}

// lab plays a small script, and one that is near the limit of a script's size.
func (s *session) lab() {
	s.run(labSmallWork, 0, "lab", "consumer", filepath.Join(s.dir, "book/chapters/consumer/testdata/crash.txt"))
	script := filepath.Join(s.home, "large.txt")
	s.do(func() error { return os.WriteFile(script, []byte(strings.Repeat("register\n", 100_000)), 0o666) })
	s.run(labLargeWork, 0, "lab", "handles", script)
}

// workshop does the first real exercise. Each answer ends in a declaration that
// no earlier one had, so that Go's cache cannot spare it the compiler.
func (s *session) workshop() {
	const id, file = "go-round", "chapters/reactor/run.go"
	answer := filepath.Join(s.home, "workspace", id, file)
	save := func(from string) {
		s.do(func() error {
			code, err := os.ReadFile(from)
			code = fmt.Appendf(code, "\nconst Saved = %d\n", time.Now().UnixNano())
			return errors.Join(err, os.WriteFile(answer, code, 0o666))
		})
	}
	s.run(listWork, 0, "workshop", "list")
	s.run(startWork, 0, "workshop", "start", id)
	save(answer)
	s.run(wrongWork, 1, "workshop", "check", id)
	save(filepath.Join(s.dir, "book", file))
	s.run(rightWork, 0, "workshop", "check", id)
}

// jobd asks a server each kind of question, one request at a time. Its jobs
// all fail, so that there are dead letters to list.
func (s *session) jobd() {
	var jobd server
	s.time(jobdStartWork, time.Millisecond, 1, func() (err error) {
		jobd, err = startJobd(s.dir, "-data", filepath.Join(s.home, "data"), "-exec", "exit 1", "-attempts", "1")
		return err
	})
	if jobd.Cmd == nil {
		return
	}
	defer jobd.kill()
	ask := func(method, path string) func() error {
		return func() error { _, err := jobd.ask(method, path); return err }
	}
	for range 100 {
		s.do(ask("POST", "/work?name=a"))
	}
	s.do(func() error { return jobd.await("/metrics", "jobd_jobs_dead_total 100\n", 10*time.Millisecond) })
	var last string
	s.time(postWork, time.Microsecond, 500, func() (err error) { last, err = jobd.submit(); return err })
	s.time(stateWork, time.Microsecond, 500, ask("GET", "/work/"+last))
	s.time(deadWork, time.Microsecond, 500, ask("GET", "/dead"))
	s.time(healthWork, time.Microsecond, 500, ask("GET", "/healthz"))
	s.time(metricsWork, time.Microsecond, 500, ask("GET", "/metrics"))
	s.time(bookWork, time.Millisecond, 1, ask("GET", "/book/chapters/jobs/"))
}
