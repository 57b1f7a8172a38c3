package jobs

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"example.com/looptolog/chapters/consumer"
	"example.com/looptolog/chapters/consumer/memlog"
)

// With this variable set, the test program is jobd.
const asJobd = "JOBS_TEST_AS_JOBD"

func TestMain(m *testing.M) {
	if os.Getenv(asJobd) != "" {
		os.Exit(Main(os.Args[1:], os.Stdout, os.Stderr, nil))
	}
	os.Setenv("GORACE", "atexit_sleep_ms=0") // or each copy would take a second to exit
	goleak.VerifyTestMain(m)
}

// ages is longer than anything should take, even on a starved machine.
const ages = time.Minute

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// memory is a log in memory, whose appends can be interfered with.
type memory struct {
	*memlog.Log
	before func(context.Context) error
}

func newMemory() *memory   { return &memory{Log: memlog.New(1)} }
func (*memory) ID() string { return "mem" }

func (m *memory) Append(ctx context.Context, key string, value []byte) (consumer.Position, error) {
	if m.before != nil {
		if err := m.before(ctx); err != nil {
			return consumer.Position{}, err
		}
	}
	return m.Log.Append(ctx, key, value)
}

// A transcript is text that one goroutine writes while another reads.
type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.Write(p)
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.String()
}

// A rig is a running server, and a client of it.
type rig struct {
	*Server
	t        testing.TB
	client   *http.Client
	messages transcript
	wait     func() error // for Run

	mu      sync.Mutex
	steps   []Step
	changed chan struct{}
}

// start runs a server until the test ends.
func start(t testing.TB, config Config) *rig {
	t.Helper()
	r := &rig{t: t, changed: make(chan struct{}), client: &http.Client{Transport: &http.Transport{}, Timeout: ages}}
	if config.Log == nil {
		config.Log = newMemory()
	}
	config.Backoff, config.Workers = cmp.Or(config.Backoff, time.Millisecond), cmp.Or(config.Workers, 4)
	config.Logger = slog.New(slog.NewTextHandler(&r.messages, nil))
	config.Observe = func(s Step) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.steps = append(r.steps, s)
		close(r.changed)
		r.changed = make(chan struct{})
	}
	r.Server = must(New(t.Context(), config))
	ended := make(chan error)
	go func() { ended <- r.Run() }()
	r.wait = sync.OnceValue(func() error { return <-ended })
	t.Cleanup(func() { r.stop(0) })
	return r
}

func (r *rig) stop(within time.Duration) error {
	r.client.CloseIdleConnections()
	r.Stop(within)
	return r.wait()
}

// await waits for the n'th step of a kind, and returns it.
func (r *rig) await(kind consumer.Kind, n int) Step {
	r.t.Helper()
	for i, seen := 0, 0; ; {
		r.mu.Lock()
		steps, changed := r.steps, r.changed
		r.mu.Unlock()
		for ; i < len(steps); i++ {
			if steps[i].Kind == kind {
				if seen++; seen == n {
					return steps[i]
				}
			}
		}
		select {
		case <-changed:
		case <-time.After(ages):
			r.t.Fatalf("waited for %q number %d; the steps were %v", kind, n, steps)
		}
	}
}

// eventually waits for something of which there is no event.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for begun := time.Now(); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Since(begun) > ages {
			t.Fatalf("it never came about that %s", what)
		}
	}
}

// An answer is a reply of HTTP, read to its end.
type answer struct {
	*http.Response
	text string
}

func (a answer) field(name string) any {
	var fields map[string]any
	json.Unmarshal([]byte(a.text), &fields)
	return fields[name]
}

// do makes a request such as "GET /dead", with headers such as "Host: x".
func (r *rig) do(request, body string, headers ...string) answer {
	method, path, _ := strings.Cut(request, " ")
	req := must(http.NewRequest(method, "http://"+r.Addr().String()+path, strings.NewReader(body)))
	for _, header := range headers {
		switch name, value, _ := strings.Cut(header, ": "); name {
		case "Host":
			req.Host = value
		case "Transfer-Encoding":
			req.ContentLength = -1
		default:
			req.Header.Set(name, value)
		}
	}
	reply := must(r.client.Do(req))
	defer reply.Body.Close()
	return answer{reply, string(must(io.ReadAll(reply.Body)))}
}

// want makes a request, and checks its status and some of its body.
func (r *rig) want(status int, words, request, body string, headers ...string) answer {
	r.t.Helper()
	a := r.do(request, body, headers...)
	if a.StatusCode != status || !strings.Contains(a.text, words) {
		r.t.Errorf("%.80s %q got %d %.300s\nwant %d with %q", request, headers, a.StatusCode, a.text, status, words)
	}
	return a
}

// post submits a job, and returns its id.
func (r *rig) post(name, payload string) string {
	r.t.Helper()
	id, _ := r.want(201, `"id"`, "POST /work?name="+url.QueryEscape(name), payload).field("id").(string)
	return id
}

func (r *rig) wantState(id string, state State) answer {
	r.t.Helper()
	return r.want(200, `"state":"`+string(state)+`"`, "GET /work/"+id, "")
}

// dial opens a plain connection, and sends some text.
func dial(t testing.TB, address, text string) net.Conn {
	conn := must(net.Dial("tcp", address))
	t.Cleanup(func() { conn.Close() })
	conn.SetDeadline(time.Now().Add(ages))
	must(io.WriteString(conn, text))
	return conn
}

// obedient is a kind that does what its payload says: it fails, holds on until
// the gate gives it leave or it is cancelled, or succeeds.
func obedient(gate <-chan struct{}) map[string]Work {
	return map[string]Work{"test": func(ctx context.Context, job Job) error {
		switch string(job.Payload) {
		case "fail":
			return io.ErrUnexpectedEOF
		case "panic":
			panic("as asked")
		case "hold":
			select {
			case <-gate:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		return nil
	}}
}
