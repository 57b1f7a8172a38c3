//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"sync"
	"time"

	"example.com/looptolog/chapters/actors"
)

const (
	connectWork     = "Open 800 connections, with an echo on each"
	connectSizeWork = "Their memory"
	spawnWork       = "Spawn 10,000 actors, send each a message, and close"
	spawnSizeWork   = "The actors' memory"

	fillWork       = "Accept 100,000 jobs that have to wait"
	fillSizeWork   = "jobd's own memory, with them waiting"
	waitingWork    = "`GET /work/ID`, for the last of them"
	rebootWork     = "Start again after a kill, until healthy"
	rebootSizeWork = "Its own memory then"
	drainWork      = "Run and commit them all"
)

// The most that ten times the work may cost. Each allows for a tie.
const (
	inProportion = 10 / level
	flat         = 1 / level
)

var scaleSuite = suite{
	name: "Scale",
	rows: []row{
		{work: connectWork, unit: "ms", limit: inProportion},
		{work: connectSizeWork, unit: "MiB", limit: inProportion},
		{work: spawnWork, unit: "ms", limit: inProportion},
		{work: spawnSizeWork, unit: "MiB", limit: inProportion},
	},
	table: suite.growthTable,
	entrants: atBothSizes(func(_ string, times int) (readings, error) {
		w := series{got: readings{}}
		w.do(func() error { return openMany(w.got, 800*times) })
		w.time(spawnWork, time.Millisecond, 1, func() error { return spawnMany(10_000*times, func() {}) })
		before := heapInUse()
		w.do(func() error {
			return spawnMany(10_000*times, func() { w.got[spawnSizeWork] = (heapInUse() - before) / (1 << 20) })
		})
		return w.got, w.err
	}),
}

var backlogSuite = suite{
	name: "Backlog",
	rows: []row{
		{work: fillWork, unit: "s", limit: inProportion},
		{work: fillSizeWork, unit: "MiB", limit: flat},
		{work: waitingWork, unit: "µs", limit: flat},
		{work: rebootWork, unit: "ms", limit: inProportion},
		{work: rebootSizeWork, unit: "MiB", limit: flat},
		{work: drainWork, unit: "s", limit: inProportion},
	},
	table:    suite.growthTable,
	once:     true,
	prepare:  func(dir string) error { return build(dir, "jobd") },
	entrants: atBothSizes(measureBacklog),
}

// atBothSizes enters some work as it is, and ten times as large.
func atBothSizes(work func(dir string, times int) (readings, error)) []entrant {
	return []entrant{
		{usual, func(dir string) (readings, error) { return work(dir, 1) }},
		{tenfold, func(dir string) (readings, error) { return work(dir, 10) }},
	}
}

// openMany connects to the book's echo server n times.
func openMany(got readings, n int) error {
	addr, _, err := loopServers()
	if err != nil {
		return err
	}
	cost, grown, err := holdIdle(addr, n)
	got[connectWork], got[connectSizeWork] = cost.Connecting.Seconds()*1000, grown
	return err
}

// spawnMany starts n actors, and calls look when each has had a message.
func spawnMany(n int, look func()) error {
	sys := actors.New(actors.Config{Modules: benchModules})
	var all sync.WaitGroup
	all.Add(n)
	for range n {
		ourCast{sys}.sink(all.Done)()
	}
	all.Wait()
	look()
	sys.Close()
	return sys.Wait(context.Background())
}

// measureBacklog fills a jobd whose one worker is busy, kills it, and starts it
// again: first with that worker still busy, and then free.
func measureBacklog(dir string, times int) (readings, error) {
	w := series{got: readings{}}
	data := filepath.Join(dir, "data")
	defer os.RemoveAll(data)
	var jobd server
	stop := func() error {
		if jobd.Cmd != nil {
			jobd.kill()
		}
		return nil
	}
	defer stop()
	start := func(args ...string) func() error {
		return func() (err error) {
			jobd, err = startJobd(dir, append(args, "-data", data, "-max-backlog", "2000000")...)
			return err
		}
	}
	weigh := func(work string) {
		w.do(func() (err error) {
			time.Sleep(time.Second) // for the consumer to fill its windows
			w.got[work], err = ownMemory(jobd.Process.Pid)
			return err
		})
	}
	busy := start("-workers", "1", "-exec", "sleep 600")
	const names = 64
	block := func() error { // each name begins with a long job
		var err error
		for n := range names {
			_, failed := jobd.ask("POST", fmt.Sprint("/work?name=n", n))
			err = errors.Join(err, failed)
		}
		return err
	}

	w.do(busy)
	w.do(block)
	w.time(fillWork, time.Second, 1, func() error {
		_, err := submissions(names, 100_000*times/names).run(jobd.addr, nil)
		return err
	})
	weigh(fillSizeWork)
	var last string
	w.do(func() (err error) { last, err = jobd.submit(); return err })
	w.time(waitingWork, time.Microsecond, 2000, func() error { return jobd.await("/work/"+last, "queued", 0) })
	w.do(stop)
	w.time(rebootWork, time.Millisecond, 1, busy)
	weigh(rebootSizeWork)
	w.do(stop)
	w.do(start("-exec", "true"))
	w.time(drainWork, time.Second, 1, func() error { return jobd.await("/metrics", "jobd_backlog 0\n", 20*time.Millisecond) })
	return w.got, w.err
}

// ownMemory returns the MiB that a process has resident, less the pages of
// files, which the kernel takes back when it needs them.
func ownMemory(pid int) (float64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		return 0, err
	}
	kB, err := strconv.ParseFloat(string(regexp.MustCompile(`RssAnon:\s*(\d+)`).FindSubmatch(status)[1]), 64)
	return kB / 1024, err
}
