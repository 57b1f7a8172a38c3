package jobs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"example.com/looptolog/chapters/consumer"
	"example.com/looptolog/chapters/kafka"
)

func TestBadRequestsNameTheirCauseAndStoreNothing(t *testing.T) {
	r := start(t, Config{MaxPayload: 32 << 10})
	for query, words := range map[string]string{
		"":                                 "name is missing",
		"name=":                            "name is missing",
		"name=" + strings.Repeat("n", 257): "257 bytes",
		"name=%ff":                         "not UTF-8",
		"name=a%00b":                       "control character",
		"name=a%0d%0aX:y":                  "control character",
		"name=%1b[2J":                      "control character",
		"name=%zz":                         "malformed",
		"name=a;delay=1s":                  "malformed",
		"name=a&name=b":                    "name is given 2 times",
		"name=a&dealy=1s":                  "dealy",
		"name=a&command=ls":                "command",
		"name=a&delay=":                    "not a duration",
		"name=a&delay=1":                   "not a duration",
		"name=a&delay=9999999999h":         "not a duration",
		"name=a&delay=-1s":                 "negative",
		"name=a&delay=10m":                 "time limit of 10m",
		"name=a&kind=exec":                 "is not one of",
		"name=a&kind=":                     "is not one of",
		"name=a&kind=exec&delay=1s":        "only for the kind sleep",
	} {
		r.want(400, words, "POST /work?"+query, "")
	}
	r.want(400, "name is missing", "POST /work", "name=a", "Content-Type: application/x-www-form-urlencoded")
	over := strings.Repeat("x", 32<<10+1)
	r.want(413, "32768 bytes", "POST /work?name=a", over)
	r.want(413, "32768 bytes", "POST /work?name=a", over, "Transfer-Encoding: chunked")
	r.want(431, "", "POST /work?name=a", "", "X: "+over[:32<<10])
	for request, allow := range map[string]string{"GET /work?name=a": "POST", "POST /healthz": "GET, HEAD", "GET /dead/mem-0-0/retry": "POST"} {
		if got := r.want(405, "", request, "").Header.Get("Allow"); got != allow {
			t.Errorf("%s allows %q, want %q", request, got, allow)
		}
	}
	if id := r.post(strings.Repeat("n", 256), over[1:]); id != "mem-0-0" {
		t.Errorf("the first good job is %s, so a bad one was stored", id)
	}
	for _, id := range []string{"x", "mem-0-1", "mem-1-0", "other-0-0", "mem-0-00", "mem-0--1", "mem-0-+0", "mem-4294967296-0"} {
		r.want(404, "no job", "GET /work/"+id, "")
	}
}

func TestThePayloadIsOpaqueAndTheKindIsInferred(t *testing.T) {
	got := make(chan Job, 1)
	note := func(_ context.Context, job Job) error { got <- job; return nil }
	r := start(t, Config{Kinds: map[string]Work{"a": note}})
	const payload = "name=other&delay=1h\x00\xff%zz"
	r.want(201, "", "POST /work?name=%C3%A9+x", payload, "Content-Type: application/x-www-form-urlencoded")
	if job := <-got; job.Name != "é x" || job.Kind != "a" || string(job.Payload) != payload {
		t.Errorf("the job arrived as %+v", job)
	}
	r = start(t, Config{Kinds: map[string]Work{"a": note, "b": note}})
	r.want(400, "kind is missing", "POST /work?name=x", "")
	r.want(201, "", "POST /work?name=x&delay=1ms", "")
	r.want(201, "", "POST /work?name=x&kind=b", "")
	if job := <-got; job.Kind != "b" {
		t.Errorf("the job after the sleep has the kind %q, want b", job.Kind)
	}
}

func TestOnlyAStoredJobGets201(t *testing.T) {
	for _, c := range []struct {
		err     error
		status  int
		outcome any
	}{
		{fmt.Errorf("%w: no answer", kafka.ErrUnknown), 504, "unknown"},
		{context.DeadlineExceeded, 504, "unknown"},
		{&fs.PathError{Op: "write", Err: syscall.ENOSPC}, 507, nil},
		{fmt.Errorf("file resize error: %s", syscall.EFBIG), 507, nil}, // as bbolt has it
		{kafka.ErrTooLarge, 413, nil},
		{errors.New("broken"), 503, nil},
	} {
		var mended atomic.Bool
		log := newMemory()
		log.before = func(context.Context) error {
			if mended.Load() {
				return nil
			}
			return c.err
		}
		r := start(t, Config{Log: log, MaxBacklog: 1})
		if a := r.want(c.status, c.err.Error(), "POST /work?name=a", ""); a.field("outcome") != c.outcome {
			t.Errorf("%v: the outcome is %v, want %v", c.err, a.field("outcome"), c.outcome)
		}
		if c.status != 413 {
			r.want(503, "storing jobs", "GET /healthz", "")
		}
		mended.Store(true)
		r.post("a", "") // in the one place, which the failure gave back
		r.want(200, "true", "GET /healthz", "")
	}
}

func TestTheBacklogLimitHoldsUnderConcurrentPostsAndRestarts(t *testing.T) {
	gate, log := make(chan struct{}), newMemory()
	config := Config{Log: log, Kinds: obedient(gate), MaxBacklog: 10}
	r := start(t, config)
	var clients sync.WaitGroup
	for range 25 {
		clients.Go(func() { r.do("POST /work?name=a", "hold") })
	}
	clients.Wait()
	for r.do("POST /work?name=a", "hold").StatusCode == 201 {
	}
	if end := must(log.Extents(t.Context()))[0].End; end != 10 {
		t.Fatalf("%d jobs were stored, and the limit is 10", end)
	}
	r.stop(0)
	r = start(t, config)
	if r.want(429, "backlog is full", "POST /work?name=b", "").Header.Get("Retry-After") == "" {
		t.Error("a 429 has no Retry-After")
	}
	gate <- struct{}{}
	r.await(consumer.Handled, 1)
	r.post("b", "")
}

func TestUploadsShareOneBudget(t *testing.T) {
	r := start(t, Config{MaxPayload: 100, MaxUploads: 150})
	slow := dial(t, r.Addr().String(), "POST /work?name=a HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100\r\n\r\n"+strings.Repeat("x", 99))
	eventually(t, "the slow upload is charged", func() bool { return r.uploading.Load() == 99 })
	r.want(429, "too many uploads", "POST /work?name=b", strings.Repeat("x", 60))
	slow.Close()
	eventually(t, "the budget is given back", func() bool { return r.uploading.Load() == 0 })
	if id := r.post("b", strings.Repeat("x", 100)); id != "mem-0-0" {
		t.Errorf("the job is %s, so half an upload was stored", id)
	}
}

func TestSlowClientsTimeOut(t *testing.T) {
	t.Parallel()
	r := start(t, Config{Patience: 100 * time.Millisecond})
	for _, text := range []string{"", "POST /wo", "POST /work?name=a HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\nhalf"} {
		reply, err := io.ReadAll(dial(t, r.Addr().String(), text))
		if errors.Is(err, os.ErrDeadlineExceeded) || strings.HasSuffix(text, "half") && len(reply) > 0 && !strings.Contains(string(reply), " 408 ") {
			t.Errorf("after %q came %q, %v; want the server to hang up", text, reply, err)
		}
	}
}

func TestWebPagesCannotSubmit(t *testing.T) {
	r := start(t, Config{})
	const post = "POST /work?name=a"
	r.want(403, "another origin", post, "", "Origin: http://evil.example")
	r.want(403, "another origin", post, "", "Origin: null")
	r.want(403, "another origin", post, "", "Sec-Fetch-Site: cross-site")
	r.want(403, "another origin", "DELETE /dead/mem-0-0", "", "Sec-Fetch-Site: same-site")
	r.want(403, "not localhost", post, "", "Host: evil.example:80", "Sec-Fetch-Site: same-origin")
	r.want(403, "not localhost", "GET /dead", "", "Host: localhost.evil.example")
	r.want(201, "mem-0-0", post, "", "Origin: http://"+r.Addr().String())
	r.want(201, "", post, "", "Host: LocalHost:8000", "Sec-Fetch-Site: same-origin")
	r.want(201, "", post, "", "Host: [::1]:8000")
}

func TestTheToken(t *testing.T) {
	r := start(t, Config{Token: "secret"})
	const bearer, basic = "Authorization: Bearer secret", "Authorization: Basic OnNlY3JldA=="
	for _, request := range []string{"POST /work?name=a", "GET /", "GET /live", "GET /dead", "GET /metrics", "GET /work/mem-0-0", "GET /healthz/../dead"} {
		r.want(401, "token", request, "")
		r.want(401, "token", request, "", "Authorization: Bearer secre")
	}
	r.want(201, "mem-0-0", "POST /work?name=a", "", bearer, "Host: jobs.example")
	r.want(200, "<title>", "GET /", "", basic)
	r.want(403, "another origin", "POST /work?name=a", "", basic, "Sec-Fetch-Site: cross-site")
	r.want(200, "true", "GET /healthz", "")
	r.report("x", errors.New("private"), forever)
	r.want(503, `{"ok":false}`, "GET /healthz", "")
	r.want(503, "private", "GET /healthz", "", bearer)
}
