//go:build linux

package main

import (
	"bufio"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	bolt "go.etcd.io/bbolt"

	"example.com/looptolog/chapters/jobs"
)

const (
	acceptWork   = "A job accepted over HTTP, 64 connections"
	batchServer  = "net/http with bbolt `Batch`"
	emptyHandler = "net/http, storing nothing"
)

var jobSuite = suite{
	name: "Jobs",
	rows: []row{{work: acceptWork, unit: "µs", peers: []goal{{batchServer, 3}, {emptyHandler, 0}}}},
	entrants: []entrant{
		{ours, submitTo(jobd)},
		{batchServer, submitTo(func(dir string) (string, error) {
			add, _ := boltLog((*bolt.DB).Batch)(filepath.Join(dir, "log"))
			return plainServer(add)
		})},
		{emptyHandler, submitTo(func(string) (string, error) {
			return plainServer(func(string, []byte) error { return nil })
		})},
	},
}

// submitTo returns an entrant that starts a server in a new folder, and loads
// it with jobs. The server ends with the entrant's process.
func submitTo(start func(dir string) (addr string, err error)) func(string) (readings, error) {
	return func(dir string) (readings, error) {
		folder, err := os.MkdirTemp(dir, "jobs")
		if err != nil {
			return nil, err
		}
		addr, err := start(folder)
		if err != nil {
			return nil, err
		}
		took, err := submissions(64, 400).run(addr, nil)
		return readings{acceptWork: took.Each}, err
	}
}

// jobd runs the whole command, with its defaults, and reads its address.
func jobd(dir string) (string, error) {
	said, out := io.Pipe()
	go func() {
		jobs.Main([]string{"-listen", anyPort.String(), "-data", dir}, out, out, nil)
		out.Close()
	}()
	line, _ := bufio.NewReader(said).ReadString('\n')
	go io.Copy(io.Discard, said)
	if _, addr, ok := strings.Cut(strings.TrimSpace(line), "http://"); ok {
		return addr, nil
	}
	return "", errors.New(line)
}

// plainServer answers as jobd does, once add has returned. It runs no job.
func plainServer(add func(name string, payload []byte) error) (string, error) {
	l, err := net.Listen("tcp", anyPort.String())
	if err != nil {
		return "", err
	}
	go http.Serve(l, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		payload, err := io.ReadAll(r.Body)
		accepted(err)
		accepted(add(r.URL.Query().Get("name"), payload))
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusCreated)
		io.WriteString(w, `{"id":"0"}`+"\n")
	}))
	return l.Addr().String(), nil
}

// submissions is so many jobs of 100 bytes from each client, under its own name.
func submissions(clients, each int) load {
	const head = "POST /work?name=n#&delay=0s HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100\r\n\r\n"
	return load{
		Clients: clients, Rounds: each - 1,
		Request: head + strings.Repeat(" ", 100), Opening: "HTTP/1.1 201 ", Ending: "}\n",
	}
}
