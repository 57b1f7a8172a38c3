//go:build soak && linux

package main

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

var (
	length = flag.Duration("soak.for", 0, "how long to go on; every fault comes at least once")
	seed   = flag.Uint64("soak.seed", 1, "chooses the order, the victims and the lengths of the faults")
)

// TestSoak keeps the real command under a steady load, on a journal and as a
// pair on Kafka, and does to it what the world would. It checks the guarantee
// in docs/jobd.md. The full disk is a tmpfs, which only root may mount.
//
//	go test -tags soak -run Soak -v -timeout 0 ./cmd/jobd -soak.for 10m -soak.seed 7
func TestSoak(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "jobd")
	if out, err := exec.Command("go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		t.Fatalf("building jobd: %v\n%s", err, out)
	}
	anywhere := []fault{
		{name: "kill", restarts: true, do: kill},
		{name: "stop", restarts: true, do: stop},
		{name: "no descriptors", do: noDescriptors},
	}
	t.Run("journal", func(t *testing.T) {
		t.Parallel()
		dir := t.TempDir()
		faults := slices.Concat(anywhere, []fault{
			{name: "full disk", refusals: []int{507}, do: fullDisk(dir, nil)},
			{name: "kill on a full disk", restarts: true, refusals: []int{507}, do: fullDisk(dir, kill)},
		})
		if err := unix.Mount("soak", dir, "tmpfs", 0, "size=256m"); err != nil {
			t.Logf("the disk will not fill, since no tmpfs can be mounted: %v", err)
			faults = anywhere
		} else {
			t.Cleanup(func() { unix.Unmount(dir, unix.MNT_DETACH) })
		}
		newSoak(t, binary, 1, "-data", dir, "-log", filepath.Join(dir, "log")).suffer(faults)
	})
	t.Run("kafka", func(t *testing.T) {
		t.Parallel()
		b := newBroker(t)
		newSoak(t, binary, 2, "-kafka", b.Addr().String(), "-kafka-session", "3s").suffer(slices.Concat(anywhere, []fault{
			{name: "brief outage", refusals: []int{504}, do: b.blink},
			{name: "long outage", refusals: []int{504}, do: b.vanish},
			{name: "stop in an outage", restarts: true, refusals: []int{504}, do: b.outlast},
		}))
	})
}

// A fault is something that goes wrong. Its function begins it and ends it.
type fault struct {
	name     string
	restarts bool  // it replaces a process, so clients may get no answer
	refusals []int // the statuses that it may cause
	do       func(*soak, *server)
}

// suffer deals out the faults until the time is up. No process is replaced in
// the second half, so that a leak has time to add up.
func (s *soak) suffer(faults []fault) {
	s.settle(fault{name: "the start"})
	for begun := time.Now(); ; {
		s.dice.Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
		for _, f := range faults {
			s.t.Logf("%s begins", f.name)
			f.do(s, s.servers[s.dice.IntN(len(s.servers))])
			s.settle(f)
		}
		if time.Since(begun) > *length {
			break
		} else if time.Since(begun) > *length/2 {
			faults = slices.DeleteFunc(faults, func(f fault) bool { return f.restarts })
		}
	}
	s.audit()
}

// settle waits for the servers to recover with no help, and checks what the
// fault has cost. It can take a minute: kfake may leave a request to join the
// group unanswered, and the other server has all the work until that times out.
func (s *soak) settle(f fault) {
	begun := time.Now()
	s.catchUp()
	for _, v := range s.servers {
		if a := v.get("/healthz"); a.status != 200 {
			s.t.Logf("jobs run again, and /healthz still says %s", a.text)
		}
		s.eventually("/healthz is content", func() bool { return v.get("/healthz").status == 200 })
		if a := v.get("/dead"); a.text != `{"dead":[]}` {
			s.t.Fatalf("jobs died of a fault that was not theirs: %.600s", a.text)
		}
		// These do not depend on the load so far, so a leak must cross them.
		for metric, most := range map[string]float64{"process_open_fds": 100, "go_goroutines": 250, "go_memstats_next_gc_bytes": 48 << 20} {
			s.eventually(metric+" comes down", func() bool { return v.metric(metric) <= most })
		}
		s.t.Logf("%v after %s: %.0f descriptors, %.0f goroutines, %.1f MB of heap", time.Since(begun).Round(time.Millisecond), f.name,
			v.metric("process_open_fds"), v.metric("go_goroutines"), v.metric("go_memstats_next_gc_bytes")/2e6)
	}
	for status, a := range s.takeRefusals() {
		if !slices.Contains(f.refusals, status) && !(status == 0 && f.restarts) {
			s.t.Errorf("during %s, a job got %d %s", f.name, status, a.text)
		}
	}
}

// endure lets a fault go on for some seconds, in which a server must not spin.
func (s *soak) endure(v *server) {
	span, before := 2*time.Second+time.Duration(s.dice.Int64N(2e9)), v.cpu()
	time.Sleep(span)
	share := 100 * (v.cpu() - before) / span
	if s.t.Logf("the server uses %d%% of a core", share); share > 33 {
		s.t.Error("that is far more than the load needs, so it must be spinning")
	}
}

// complains waits until /healthz gives a reason.
func (s *soak) complains(v *server, reason string) {
	s.eventually("/healthz says "+reason, func() bool {
		a := v.get("/healthz")
		return a.status == 503 && strings.Contains(a.text, reason)
	})
}

func kill(_ *soak, v *server) {
	v.end(syscall.SIGKILL, -1)
	v.start()
}

func stop(_ *soak, v *server) {
	v.end(syscall.SIGTERM, 0)
	v.start()
}

// noDescriptors leaves a server those that it has, and allows it no more.
func noDescriptors(s *soak, v *server) {
	var was unix.Rlimit
	s.check(unix.Prlimit(v.Process.Pid, unix.RLIMIT_NOFILE, nil, &was))
	s.check(unix.Prlimit(v.Process.Pid, unix.RLIMIT_NOFILE, &unix.Rlimit{Cur: 3, Max: was.Max}, nil))
	latecomer := make(chan answer, 1)
	go func() { latecomer <- v.ask(newClient(0), "GET", "/dead", "") }()
	s.endure(v)
	s.complains(v, "too many open files")
	s.check(unix.Prlimit(v.Process.Pid, unix.RLIMIT_NOFILE, &was, nil))
	if a := <-latecomer; a.status != 200 {
		s.t.Errorf("a client that connected meanwhile got %d %s", a.status, a.text)
	}
}

// fullDisk fills the disk with a file, and then the room inside the journal
// with jobs that come faster than they run.
func fullDisk(dir string, meanwhile func(*soak, *server)) func(*soak, *server) {
	return func(s *soak, v *server) {
		filler, err := os.Create(filepath.Join(dir, "filler"))
		s.check(err)
		defer filler.Close()
		for zeros := make([]byte, 1<<20); err == nil; {
			_, err = filler.Write(zeros)
		}
		if !errors.Is(err, syscall.ENOSPC) {
			s.t.Fatal(err)
		}
		ballast := func() answer {
			return v.ask(v.load, "POST", "/work?name=ballast&delay=200ms", strings.Repeat("x", 256<<10))
		}
		var a answer
		s.eventually("a job is refused", func() bool { a = ballast(); return a.status != 201 })
		if a.status != 507 {
			s.t.Errorf("on a full disk a job got %d %s", a.status, a.text)
		}
		s.complains(v, "no space left")
		if meanwhile != nil {
			meanwhile(s, v)
		}
		s.endure(v)
		s.check(filler.Truncate(0))
		if a := ballast(); a.status != 201 {
			s.t.Errorf("with room on the disk again, a job got %d %s", a.status, a.text)
		}
	}
}

// blink takes the broker away for less time than a job waits to be stored.
func (b *broker) blink(s *soak, v *server) {
	defer b.leave()()
	s.endure(v)
}

// vanish takes it away until jobs are refused, by when the group has dissolved.
func (b *broker) vanish(s *soak, v *server) {
	defer b.leave()()
	if a := v.ask(v.load, "POST", "/work?name=late&delay=0s", ""); a.status != 504 {
		s.t.Errorf("with no broker a job got %d %s", a.status, a.text)
	}
	s.complains(v, "storing jobs")
	s.endure(v)
}

// outlast stops a server while the broker is away.
func (b *broker) outlast(s *soak, v *server) {
	back := b.leave()
	time.Sleep(time.Duration(s.dice.Int64N(1e9)))
	v.end(syscall.SIGTERM, 0)
	back()
	v.start()
}
