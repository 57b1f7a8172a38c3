//go:build linux

package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"time"
)

// loadMark is in the environment of a load generator, and holds its orders.
const loadMark = "BENCH_LOAD"

// A load is what some clients say to a server. Each connects, makes one
// exchange, and when all have done so makes Rounds more.
type load struct {
	Addr            string
	Clients, Rounds int
	Request         string // # stands for the client's number
	Opening, Ending string // of a good reply
}

// A cost is how long a load took.
type cost struct {
	Connecting time.Duration
	Each       float64 // µs: the time for all the rounds, over their number
}

// init makes this process a load generator, if run started it.
func init() {
	if orders := os.Getenv(loadMark); orders != "" {
		var l load
		err := json.Unmarshal([]byte(orders), &l)
		if err == nil {
			err = l.generate()
		}
		if err != nil {
			fmt.Fprintln(os.Stderr, "bench: load:", err)
			os.Exit(1)
		}
		os.Exit(0)
	}
}

// run puts the load on a server, from another process. Unless it is nil, look
// is called at the end, with the connections still open.
func (l load) run(addr string, look func() error) (c cost, err error) {
	self, err := os.Executable()
	if err != nil {
		return c, err
	}
	l.Addr = addr
	orders, _ := json.Marshal(l) // strings and numbers cannot fail
	cmd := exec.Command(self)
	cmd.Env, cmd.Stderr = append(os.Environ(), loadMark+"="+string(orders)), os.Stderr
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return c, err
	}
	if err = json.NewDecoder(out).Decode(&c); err == nil && look != nil {
		err = look()
	}
	in.Close()
	return c, errors.Join(err, cmd.Wait())
}

// generate is the other side of run. It keeps its connections until its input
// ends, and then resets them, so that they leave no ports in TIME_WAIT.
func (l load) generate() error {
	conns, began := make([]net.Conn, l.Clients), time.Now()
	for i := range conns {
		c, err := net.Dial("tcp", l.Addr)
		if err != nil {
			return err
		}
		defer c.Close()
		c.(*net.TCPConn).SetLinger(0)
		c.SetDeadline(time.Now().Add(10 * time.Minute))
		if err := l.exchange(i, c, 1); err != nil {
			return err
		}
		conns[i] = c
	}
	took := cost{Connecting: time.Since(began)}

	var all sync.WaitGroup
	errs, began := make([]error, l.Clients), time.Now()
	for i, c := range conns {
		all.Go(func() { errs[i] = l.exchange(i, c, l.Rounds) })
	}
	all.Wait()
	took.Each = time.Since(began).Seconds() * 1e6 / float64(max(l.Clients*l.Rounds, 1))
	if err := errors.Join(append(errs, json.NewEncoder(os.Stdout).Encode(took))...); err != nil {
		return err
	}
	_, err := io.Copy(io.Discard, os.Stdin)
	return err
}

// exchange sends a client's request and awaits the reply, so many times over.
func (l load) exchange(client int, c net.Conn, rounds int) error {
	request := []byte(strings.ReplaceAll(l.Request, "#", strconv.Itoa(client)))
	opening, ending, reply := []byte(l.Opening), []byte(l.Ending), make([]byte, 1024)
	for range rounds {
		if _, err := c.Write(request); err != nil {
			return err
		}
		for n := 0; !bytes.HasSuffix(reply[:n], ending); {
			more, err := io.ReadAtLeast(c, reply[n:], 1)
			if n += more; err != nil {
				return err
			}
		}
		if !bytes.HasPrefix(reply, opening) {
			return fmt.Errorf("the reply is %.200q", reply)
		}
	}
	return nil
}
