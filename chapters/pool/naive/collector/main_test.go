package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"go.uber.org/goleak"

	"example.com/looptolog/chapters/pool/naive"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestFaultCreatedIsSaidOfJobsThatHaveNotRun(t *testing.T) {
	const jobs = naive.QueueLength + 10
	p, ran := naive.Start(1), make(chan string)
	defer p.Workers[0].Stop()
	defer close(p.Jobs)
	server := httptest.NewServer(routes(p.Jobs, func(name string, delay time.Duration) {
		ran <- fmt.Sprint(name, " ", delay)
	}))
	defer server.Close()
	for i := range jobs {
		reply, err := server.Client().Post(server.URL+"/work?name=a&delay=2s", "", nil)
		if err != nil {
			t.Fatal(err)
		}
		reply.Body.Close()
		if reply.StatusCode != http.StatusCreated {
			t.Errorf("request %d got %s, want 201 although no job has finished", i, reply.Status)
		}
	}
	for range jobs {
		if got := <-ran; got != "a 2s" {
			t.Errorf("the job was %q, want the request's name and delay", got)
		}
	}
}

func TestABadRequestQueuesNothing(t *testing.T) {
	for _, c := range []struct {
		method, query string
		status        int
	}{
		{"GET", "name=a&delay=1s", 405},
		{"POST", "delay=1s", 400},
		{"POST", "name=a", 400},
		{"POST", "name=a&delay=soon", 400},
		{"POST", "name=a&delay=-1s", 400},
		{"POST", "name=a&delay=2m", 400},
	} {
		jobs, reply := make(chan naive.Job, 1), httptest.NewRecorder()
		routes(jobs, sleep).ServeHTTP(reply, httptest.NewRequest(c.method, "/work?"+c.query, nil))
		if reply.Code != c.status || len(jobs) != 0 {
			t.Errorf("%s %s: status %d and %d jobs, want %d and none", c.method, c.query, reply.Code, len(jobs), c.status)
		}
	}
}
