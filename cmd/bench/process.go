package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"
)

// build compiles some of the book's commands into the scratch folder.
func build(dir string, names ...string) error {
	for _, name := range names {
		if _, err := output(exec.Command("go", "-C", "../..", "build", "-o", program(dir, name), "./cmd/"+name)); err != nil {
			return err
		}
	}
	return nil
}

// program returns where build puts a command.
func program(dir, name string) string { return filepath.Join(dir, name+".exe") }

// output runs a command to its end. Its error includes what the command said.
func output(cmd *exec.Cmd) ([]byte, error) {
	out, err := cmd.CombinedOutput()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, fmt.Errorf("%s is %w", cmd.Args[0], errNotInstalled)
	case err != nil:
		return nil, fmt.Errorf("%s: %w\n%s", cmd, err, out)
	}
	return out, nil
}

// A server is a running command that has printed its address.
type server struct {
	*exec.Cmd
	addr string
}

var printedAddr = regexp.MustCompile(`http://(127\.0\.0\.1:\d+)`)

// serve starts a command on any free port, and waits for its address.
func serve(program string, args ...string) (server, error) {
	r, w, err := os.Pipe()
	if err != nil {
		return server{}, err
	}
	s := server{Cmd: exec.Command(program, append(args, "-listen", "127.0.0.1:0")...)}
	s.Stdout, s.Stderr = w, w
	if err := errors.Join(s.Start(), w.Close()); err != nil {
		return server{}, err
	}
	var said bytes.Buffer
	for lines := bufio.NewScanner(io.TeeReader(r, &said)); lines.Scan(); {
		if m := printedAddr.FindStringSubmatch(lines.Text()); m != nil {
			go io.Copy(io.Discard, r)
			s.addr = m[1]
			return s, nil
		}
	}
	return server{}, fmt.Errorf("%s: %w\n%s", s.Cmd, s.Wait(), &said)
}

// startJobd starts the jobd that build made, and waits until it is healthy.
func startJobd(dir string, args ...string) (server, error) {
	s, err := serve(program(dir, "jobd"), args...)
	if err == nil {
		_, err = s.ask("GET", "/healthz")
	}
	return s, err
}

// kill ends the server, and waits until it has gone.
func (s server) kill() {
	s.Process.Kill()
	s.Wait()
}

// ask makes a request, and returns the body of a successful answer.
func (s server) ask(method, path string) ([]byte, error) {
	request, err := http.NewRequest(method, "http://"+s.addr+path, nil)
	if err != nil {
		return nil, err
	}
	answer, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer answer.Body.Close()
	if answer.StatusCode/100 != 2 {
		return nil, fmt.Errorf("%s %s: %s", method, path, answer.Status)
	}
	return io.ReadAll(answer.Body)
}

// submit gives jobd a job that takes no time, and returns its id.
func (s server) submit() (id string, err error) {
	var job struct{ ID string }
	answer, err := s.ask("POST", "/work?name=n0&delay=0s")
	if err == nil {
		err = json.Unmarshal(answer, &job)
	}
	return job.ID, err
}

// await asks for a page, with a pause between tries, until it has some words.
func (s server) await(path, words string, pause time.Duration) error {
	for began := time.Now(); time.Since(began) < 5*time.Minute; time.Sleep(pause) {
		if page, err := s.ask("GET", path); err != nil || bytes.Contains(page, []byte(words)) {
			return err
		}
	}
	return fmt.Errorf("%s never showed %q", path, words)
}
