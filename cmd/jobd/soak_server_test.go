//go:build soak && linux

package main

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"
)

// A server is a process of jobd, and those that replace it.
type server struct {
	*exec.Cmd
	soak   *soak
	binary string
	flags  []string
	stderr *os.File
	url    atomic.Pointer[string] // nil between processes

	// The probe keeps a connection, which serves when no new one is accepted.
	load, probe *http.Client
}

func newClient(kept int) *http.Client {
	return &http.Client{Timeout: ages, Transport: &http.Transport{MaxIdleConnsPerHost: kept, DisableKeepAlives: kept == 0}}
}

func newServer(s *soak, binary string, flags []string) *server {
	stderr, err := os.Create(filepath.Join(s.t.TempDir(), "stderr"))
	s.check(err)
	v := &server{soak: s, binary: binary, flags: flags, stderr: stderr, load: newClient(clients), probe: newClient(1)}
	s.t.Cleanup(func() {
		if v.Process != nil {
			v.Process.Kill()
			v.Wait()
		}
		if said, _ := os.ReadFile(stderr.Name()); s.t.Failed() {
			s.t.Logf("the last that a server said:\n%s", said[max(0, len(said)-3000):])
		}
		stderr.Close()
	})
	v.start()
	return v
}

func (v *server) start() {
	v.Cmd = exec.Command(v.binary, v.flags...)
	v.Env, v.Stderr = append(os.Environ(), "JOBD_TOKEN="), v.stderr
	v.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	out, err := v.StdoutPipe()
	v.soak.check(err)
	v.soak.check(v.Start())
	line, _ := bufio.NewReader(out).ReadString('\n')
	url, ok := strings.CutPrefix(strings.TrimSpace(line), "jobd is listening on ")
	if !ok {
		v.soak.t.Fatal("jobd did not start")
	}
	v.url.Store(&url)
}

// end sends a signal, and checks the exit status.
func (v *server) end(sig syscall.Signal, status int) {
	v.soak.check(v.Process.Signal(sig))
	v.url.Store(nil)
	if v.Wait(); v.ProcessState.ExitCode() != status {
		v.soak.t.Errorf("after the signal %q came %v, want the status %d", sig, v.ProcessState, status)
	}
}

// An answer is a reply of HTTP, or with status 0, the reason why there was none.
type answer struct {
	status int
	text   string
}

func (v *server) ask(client *http.Client, method, path, body string) answer {
	url := v.url.Load()
	if url == nil {
		return answer{0, "there is no process"}
	}
	r, _ := http.NewRequest(method, *url+path, strings.NewReader(body))
	reply, err := client.Do(r)
	if err != nil {
		return answer{0, err.Error()}
	}
	defer reply.Body.Close()
	text, err := io.ReadAll(reply.Body)
	if err != nil {
		return answer{0, err.Error()}
	}
	return answer{reply.StatusCode, strings.TrimSpace(string(text))}
}

func (v *server) get(path string) answer { return v.ask(v.probe, "GET", path, "") }

func (v *server) metric(name string) (value float64) {
	_, rest, _ := strings.Cut(v.get("/metrics").text, "\n"+name+" ")
	_, err := fmt.Sscan(rest, &value)
	v.soak.check(err)
	return value
}

// cpu returns the time that the process has used. It asks the kernel, since a
// server with no descriptors cannot measure itself.
func (v *server) cpu() time.Duration {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", v.Process.Pid))
	v.soak.check(err)
	var user, system time.Duration
	_, err = fmt.Sscan(strings.Join(strings.Fields(string(stat))[13:], " "), &user, &system)
	v.soak.check(err)
	return (user + system) * 10 * time.Millisecond
}

// A broker is a cluster of one, behind a listener that can cut it off.
type broker struct {
	net.Listener
	mu    sync.Mutex
	away  bool
	conns []net.Conn
}

func newBroker(t *testing.T) *broker {
	b := new(broker)
	cluster, err := kfake.NewCluster(kfake.NumBrokers(1), kfake.GroupMinSessionTimeout(time.Second),
		kfake.ListenFn(func(network, address string) (_ net.Listener, err error) {
			b.Listener, err = net.Listen(network, address)
			return b, err
		}))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(cluster.Close)
	return b
}

// Accept hangs up on whoever comes while the broker is away.
func (b *broker) Accept() (net.Conn, error) {
	conn, err := b.Listener.Accept()
	b.mu.Lock()
	defer b.mu.Unlock()
	if err == nil && b.away {
		conn.Close()
	} else if err == nil {
		b.conns = append(b.conns, conn)
	}
	return conn, err
}

// leave cuts every connection, and allows none until back is called.
func (b *broker) leave() (back func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, conn := range b.conns {
		conn.Close()
	}
	b.away, b.conns = true, nil
	return func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.away = false
	}
}
