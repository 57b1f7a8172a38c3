//go:build unix

package jobs

import (
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
)

func TestTheLifeOfADaemon(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs jobd as an outside program")
	}
	dir := t.TempDir()
	read := func(name string) string {
		content, _ := os.ReadFile(filepath.Join(dir, name))
		return string(content)
	}
	jobd := func() (string, error) {
		cmd := exec.Command(must(os.Executable()), "-daemon", "-data", ".", "-listen", "localhost:0", "-grace", "1m",
			"-exec", "echo began >job; until [ -e go ]; do sleep 0.01; done; echo ended >job")
		cmd.Dir, cmd.Env = dir, append(os.Environ(), asJobd+"=1")
		said, err := cmd.CombinedOutput()
		return string(said), err
	}
	said, err := jobd()
	if err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	pid := must(strconv.Atoi(strings.TrimSpace(read("jobd.pid"))))
	t.Cleanup(func() {
		if read("jobd.pid") != "" {
			syscall.Kill(pid, syscall.SIGKILL)
		}
	})
	if said, err := jobd(); err == nil || !strings.Contains(said, strconv.Itoa(pid)) {
		t.Errorf("a second daemon said %q, %v; want it to fail, and name the first", said, err)
	}

	try := regexp.MustCompile(`curl -X POST "(http://127.0.0.1:\d+/work.*)"`).FindStringSubmatch(said)
	if try == nil {
		t.Fatalf("there is no line to try in %q", said)
	}
	for _, url := range []string{try[1], strings.Replace(try[1], "foo&delay=1s", "bar", 1)} {
		reply := must(http.Post(url, "", nil))
		if reply.Body.Close(); reply.StatusCode != 201 {
			t.Fatalf("%s got %s", url, reply.Status)
		}
	}
	eventually(t, "the command begins", func() bool { return read("job") == "began\n" })

	os.Rename(filepath.Join(dir, "jobd.log"), filepath.Join(dir, "old.log"))
	syscall.Kill(pid, syscall.SIGHUP)
	eventually(t, "SIGHUP reopens the log", func() bool { return strings.Contains(read("jobd.log"), "reopened") })
	syscall.Kill(pid, syscall.SIGTERM)
	eventually(t, "SIGTERM begins a stop", func() bool { return strings.Contains(read("jobd.log"), "stopping") })
	os.WriteFile(filepath.Join(dir, "go"), nil, 0o600)
	eventually(t, "the pid file goes", func() bool { return read("jobd.pid") == "" })
	if read("job") != "ended\n" || strings.Contains(read("jobd.log"), "again\"") {
		t.Errorf("the stop did not wait for the job:\n%s", read("jobd.log"))
	}
}

// A terminal refuses what is written to it once it has closed.
type terminal struct {
	transcript
	closed atomic.Bool
}

func (t *terminal) Write(p []byte) (int, error) {
	if t.closed.Load() {
		return 0, syscall.EIO
	}
	return t.transcript.Write(p)
}

func TestAHangupStopsTheServerOnlyIfItsTerminalHasClosed(t *testing.T) {
	var screen terminal
	args, status := []string{"-data", t.TempDir(), "-listen", "localhost:0", "-workers", "1"}, make(chan int, 1)
	go func() { status <- Main(args, io.Discard, &screen, nil) }()
	eventually(t, "it starts", func() bool { return strings.Contains(screen.String(), "started") })
	for n := 1; n <= 2; n++ {
		syscall.Kill(os.Getpid(), syscall.SIGHUP)
		eventually(t, "it answers", func() bool { return strings.Count(screen.String(), "no -log") == n })
	}
	if strings.Contains(screen.String(), "stopping") {
		t.Errorf("a mere SIGHUP stopped it:\n%s", &screen)
	}
	screen.closed.Store(true)
	syscall.Kill(os.Getpid(), syscall.SIGHUP)
	eventually(t, "it stops", func() bool { return len(status) == 1 })
	if got := <-status; got != 0 {
		t.Errorf("the status is %d, want 0", got)
	}
}
