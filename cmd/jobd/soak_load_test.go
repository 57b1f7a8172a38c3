//go:build soak && linux

package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// The load is 160 jobs a second for each log, under 256 names.
const (
	clients   = 16
	namesEach = 16
	pace      = 100 * time.Millisecond
)

// ages is longer than any recovery should take, even on a starved machine.
const ages = 2 * time.Minute

// A job is one that was accepted, or that ran.
type job struct{ id, name, payload string }

// A soak is some servers on one log, their clients, and a record of their work.
type soak struct {
	t       *testing.T
	dice    *rand.Rand
	servers []*server
	quiet   func() // ends the load

	runs  *bufio.Reader // of a file, to which every run of a job adds a line
	torn  string        // the start of its next line
	first map[job]int   // for each job, the line of its first run
	lines int

	mu       sync.Mutex
	accepted [clients][]job
	refusals map[int]answer // one of each status
}

// newSoak starts the servers and the load. A job has so few attempts, so close
// together, that it would die of any fault that was counted against it.
func newSoak(t *testing.T, binary string, servers int, flags ...string) *soak {
	s := &soak{t: t, dice: rand.New(rand.NewPCG(*seed, 0)), first: map[job]int{}, refusals: map[int]answer{}}
	record, err := os.OpenFile(filepath.Join(t.TempDir(), "runs"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	s.check(err)
	runs, err := os.Open(record.Name())
	s.check(err)
	s.runs = bufio.NewReader(runs)
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if payload, err := io.ReadAll(r.Body); err == nil {
			fmt.Fprintln(record, r.Header.Get("Idempotency-Key"), r.Header.Get("Job-Name"), string(payload))
		}
		if rand.IntN(10) == 0 { // so that a server keeps needing descriptors
			w.Header().Set("Connection", "close")
		}
	}))
	t.Cleanup(func() { receiver.Close(); record.Close(); runs.Close() })
	flags = append(flags, "-listen", "0", "-workers", "8", "-attempts", "3", "-backoff", "50ms", "-grace", "3s",
		"-webhook", receiver.URL, "-exec", `read n && echo "$JOB_ID $JOB_NAME $n" >>'`+record.Name()+`'`)
	for range servers {
		s.servers = append(s.servers, newServer(s, binary, flags))
	}

	ctx, cancel := context.WithCancel(t.Context())
	var load sync.WaitGroup
	for c := range clients {
		load.Go(func() { s.submit(ctx, c) })
	}
	s.quiet = func() { cancel(); load.Wait() }
	t.Cleanup(s.quiet)
	return s
}

// submit is one client, with names of its own. One job in 19 is a command.
func (s *soak) submit(ctx context.Context, c int) {
	for n := c; ctx.Err() == nil; n++ {
		time.Sleep(pace)
		j, kind, end := job{"", fmt.Sprintf("n%d.%d", c, n%namesEach), fmt.Sprint(n)}, "webhook", ""
		if n%19 == 0 {
			kind, end = "exec", "\n"
		}
		v := s.servers[n/namesEach%len(s.servers)]
		a := v.ask(v.load, "POST", "/work?kind="+kind+"&name="+j.name, j.payload+end)
		s.mu.Lock()
		if a.status == http.StatusCreated {
			j.id = strings.Split(a.text, `"`)[3]
			s.accepted[c] = append(s.accepted[c], j)
		} else {
			s.refusals[a.status] = a
		}
		s.mu.Unlock()
	}
}

// soFar returns the jobs that each client has had accepted.
func (s *soak) soFar() [clients][]job {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.accepted
}

// takeRefusals returns those that have come since the last call.
func (s *soak) takeRefusals() (taken map[int]answer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	taken, s.refusals = s.refusals, map[int]answer{}
	return taken
}

// catchUp waits until every name has had a new job accepted, and that has run.
func (s *soak) catchUp() {
	for c, before := range s.soFar() {
		s.eventually("jobs are accepted", func() bool { return len(s.soFar()[c]) > len(before)+namesEach })
	}
	s.awaitRuns()
}

// awaitRuns waits until every job that has been accepted has run.
func (s *soak) awaitRuns() {
	for _, jobs := range s.soFar() {
		for _, j := range jobs {
			if s.first[j] == 0 {
				s.eventually(fmt.Sprint(j, " runs"), func() bool { s.readRuns(); return s.first[j] > 0 })
			}
		}
	}
}

// readRuns takes in the lines that have been added to the record.
func (s *soak) readRuns() {
	for {
		text, err := s.runs.ReadString('\n')
		if s.torn += text; err != nil {
			return
		}
		var j job
		fmt.Sscan(s.torn, &j.id, &j.name, &j.payload)
		if s.lines, s.torn = s.lines+1, ""; s.first[j] == 0 {
			s.first[j] = s.lines
		}
	}
}

// audit ends the load, and checks that each name's first runs were in order. A
// job that got no 201 may have run or not.
func (s *soak) audit() {
	s.quiet()
	s.awaitRuns()
	latest, total := map[string]job{}, 0
	for _, jobs := range s.accepted {
		for _, j := range jobs {
			if before := latest[j.name]; s.first[j] < s.first[before] {
				s.t.Fatalf("%v ran before %v, which was accepted first", j, before)
			}
			latest[j.name] = j
		}
		total += len(jobs)
	}
	for _, j := range latest {
		s.eventually(fmt.Sprint(j, " is done for good"), func() bool {
			return strings.Contains(s.servers[0].get("/work/"+j.id).text, `"done","committed":true`)
		})
	}
	s.readRuns()
	s.t.Logf("%d jobs were accepted, and %d ran, in %d runs", total, len(s.first), s.lines)
}

// eventually waits for something that another process is to bring about.
func (s *soak) eventually(what string, holds func() bool) {
	s.t.Helper()
	for begun := time.Now(); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Since(begun) > ages {
			for _, v := range s.servers {
				s.t.Log(v.get("/healthz").text, v.get("/dead?limit=3").text)
			}
			s.t.Fatalf("it never came about that %s", what)
		}
	}
}

// check ends the test if a step of its own has failed.
func (s *soak) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}
