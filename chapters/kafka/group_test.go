package kafka_test

import (
	"context"
	"errors"
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"example.com/looptolog/chapters/consumer"
	"example.com/looptolog/chapters/kafka"
	"example.com/looptolog/chapters/reactor"
)

// cable returns a dialer, and a function that cuts it for good, as a kill would.
func cable() (dialer kgo.Opt, cut func()) {
	whole, cut := context.WithCancel(ctx)
	return kgo.Dialer(func(_ context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(whole, network, address)
		if err == nil {
			context.AfterFunc(whole, func() { conn.Close() })
		}
		return conn, err
	}), cut
}

// consume runs a real consumer on a log, until it is closed or the test ends.
func consume(t *testing.T, log *kafka.Log, handler consumer.Handler) (closeWithin func(time.Duration)) {
	clock := reactor.NewReal()
	loop := reactor.New(clock, clock)
	c := must(consumer.Start(loop, must(log.Join(ctx)), consumer.Config{
		Handler: handler, CommitAfter: time.Millisecond, Observe: func(consumer.Event) {},
	}))
	var running sync.WaitGroup
	running.Go(func() { loop.Run(reactor.Default) })
	closeWithin = func(d time.Duration) { loop.Post(func() { c.Close(d, nil) }); running.Wait() }
	t.Cleanup(func() { closeWithin(0) })
	return closeWithin
}

func TestMembersComeAndGoAndNothingRunsTwice(t *testing.T) {
	t.Parallel()
	log, _ := newLog(t, 6)
	var mu sync.Mutex
	next := consumer.Offsets{}
	var closers []func(time.Duration)
	members := 12
	if testing.Short() {
		members = 4
	}
	for range members {
		ctx := patient(t) // for each handover, so that only a stuck one fails
		served, serve := context.WithCancel(ctx)
		closers = append(closers, consume(t, log, func(d consumer.Delivery) {
			mu.Lock()
			defer mu.Unlock()
			if d.Offset != next[d.Partition] {
				t.Errorf("%v ran when offset %d was due", d.Position, next[d.Partition])
			}
			next[d.Partition] = d.Offset + 1
			serve()
			time.AfterFunc(time.Millisecond, func() { d.Done(nil) })
		}))
		if len(closers) == 3 { // the oldest leaves while the newest is joining
			closers[0](10 * time.Second)
			closers = closers[1:]
		}
		for served.Err() == nil {
			fill(ctx, log, 20)
		}
		ok(t, ctx.Err())
	}
}

func TestASurvivorFinishesAKilledMembersWork(t *testing.T) {
	t.Parallel()
	cluster := newCluster(t, kfake.GroupMinSessionTimeout(time.Second))
	config, ctx := brisk(cluster.ListenAddrs(), 4), patient(t)
	log := open(t, config)
	dialer, cut := cable()
	config.Session = time.Second

	var mu sync.Mutex
	next := consumer.Offsets{}
	finish := func(d consumer.Delivery) {
		mu.Lock()
		defer mu.Unlock()
		if d.Offset > next[d.Partition] {
			t.Errorf("%v ran before offset %d had", d.Position, next[d.Partition])
		}
		next[d.Partition] = max(next[d.Partition], d.Offset+1)
		d.Done(nil)
	}
	consume(t, log, finish)
	stuck, die := context.WithCancel(ctx)
	consume(t, open(t, config.Tuned(dialer)), func(d consumer.Delivery) {
		if d.Offset < 5 {
			finish(d)
		} else {
			die() // with this one unfinished
		}
	})
	must(cluster.WaitGroupInfo(ctx, config.Group, func(g *kfake.GroupInfo) bool {
		return g != nil && len(g.Members) == 2 && len(g.Members[0].Assignment[config.Topic]) == 2 && len(g.Members[1].Assignment[config.Topic]) == 2
	}))
	fill(ctx, log, 100)
	<-stuck.Done()
	cut()

	must(cluster.WaitGroupInfo(ctx, config.Group, func(g *kfake.GroupInfo) bool {
		var done int64
		for _, commit := range g.Commits[config.Topic] {
			done += commit.Offset
		}
		return done == 100
	}))
	mu.Lock()
	defer mu.Unlock()
	if ran := next[0] + next[1] + next[2] + next[3]; ran != 100 {
		t.Errorf("100 records are committed, but %d ran", ran)
	}
}

func TestTheDefaultSessionIsTheShortestThatBrokersAllow(t *testing.T) {
	log, _ := newLog(t, 1)
	if got := kafka.Client(must(log.Join(ctx))).OptValue(kgo.SessionTimeout); got != 6*time.Second {
		t.Errorf("a killed member would be missed after %v, want 6s", got)
	}
}

// A fetch is held whole, and may be many times its size once it is decompressed.
func TestAFetchAsksForNoMoreThanASeatHolds(t *testing.T) {
	log, cluster := newLog(t, 1)
	asked := make(chan int32, 1)
	cluster.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.Fetch}, Topic: log.Config().Topic, Err: kerr.NotLeaderForPartition,
		When: func(r kmsg.Request) bool { asked <- r.(*kmsg.FetchRequest).MaxBytes; return true }})
	must(log.Join(ctx))
	if got := <-asked; got > kafka.SeatWeight {
		t.Errorf("a member asked a broker for %d bytes at once", got)
	}
}

// The brokers check that a committer is a member, and not what it owns.
func TestOnlyWeStopAStrayCommit(t *testing.T) {
	log, _ := newLog(t, 1)
	ctx, topic := patient(t), log.Config().Topic
	fill(ctx, log, 5)
	owner := must(log.Join(ctx))
	read(ctx, owner, 5)
	idle := must(log.Join(ctx))
	ok(t, owner.Commit(ctx, consumer.Offsets{0: 5}))
	for kafka.Client(idle).CommitRecords(ctx, &kgo.Record{Topic: topic, LeaderEpoch: -1}) != nil {
		ok(t, ctx.Err()) // it has yet to join
	}
	if got := must(log.Extents(ctx))[0].Committed; got != 1 {
		t.Errorf("the commit is %d; the bare client was expected to rewind it to 1", got)
	}
	ok(t, owner.Commit(ctx, consumer.Offsets{0: 5}))
	err := idle.Commit(ctx, consumer.Offsets{0: 1})
	if at := must(log.Extents(ctx))[0].Committed; !errors.Is(err, consumer.ErrNotOwner) || at != 5 {
		t.Errorf("the owner committed 5; another member's commit of 1 returned %v, and %d is stored; want ErrNotOwner, and 5", err, at)
	}
}

func TestACommitWaitsOutARebalance(t *testing.T) {
	log, cluster := newLog(t, 1)
	fill(ctx, log, 1)
	member := must(log.Join(ctx))
	read(patient(t), member, 1)
	cluster.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.OffsetCommit}, Err: kerr.RebalanceInProgress, Count: 2})
	ok(t, member.Commit(ctx, consumer.Offsets{0: 1}))
	if lag := must(log.Extents(ctx))[0].Lag(); lag != 0 {
		t.Errorf("the lag is %d after a commit of everything", lag)
	}
}

func TestACommitStaysWithItsSeat(t *testing.T) {
	log, cluster := newLog(t, 1)
	ctx := patient(t)
	fill(ctx, log, 3)
	member := must(log.Join(ctx))
	read(ctx, member, 3)
	cluster.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.OffsetCommit}, Err: kerr.RebalanceInProgress,
		When: func(kmsg.Request) bool { kafka.Reseat(member, 0); return true }})
	err := member.Commit(ctx, consumer.Offsets{0: 2})
	if at := must(log.Extents(ctx))[0].Committed; !errors.Is(err, consumer.ErrNotOwner) || at != 0 {
		t.Errorf("the partition left and came back between two attempts; the commit returned %v, and %d is stored; want ErrNotOwner, and 0", err, at)
	}
}

func TestACommitDoesNotOutliveItsAssignment(t *testing.T) {
	t.Parallel()
	log, cluster := newLog(t, 1)
	ctx := patient(t)
	fill(ctx, log, 3)
	member := must(log.Join(ctx))
	read(ctx, member, 3)
	fault := cluster.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.OffsetCommit}, Err: kerr.RebalanceInProgress, Count: -1})
	result := make(chan error)
	go func() { result <- member.Commit(ctx, consumer.Offsets{0: 2}) }()
	ok(t, fault.Wait(ctx, 7)) // by now it rests long between attempts
	expel(t, log, member)
	for batch := (consumer.Batch{}); len(batch.Assigned) == 0; ok(t, ctx.Err()) {
		batch, _ = member.Poll(ctx, roomy)
	}
	fault.Remove()
	if err, at := <-result, must(log.Extents(ctx))[0].Committed; err == nil || at != 0 {
		t.Errorf("a commit begun in the last assignment returned %v, and %d is stored; want an error, and 0", err, at)
	}
}

// polled is a hook that sees each record on its way from the client to the pump.
type polled func(*kgo.Record)

func (f polled) OnFetchRecordUnbuffered(r *kgo.Record, isPolled bool) {
	if isPolled {
		f(r)
	}
}

func TestWhatThePumpCarriesDoesNotReachANewSeat(t *testing.T) {
	ctx := patient(t)
	carrying, carry := context.WithCancel(ctx)
	held, letGo := context.WithCancel(ctx)
	defer letGo()
	log := open(t, brisk(newCluster(t).ListenAddrs(), 1).Tuned(kgo.WithHooks(polled(func(r *kgo.Record) {
		if r.Offset == 3 {
			carry()
			<-held.Done()
		}
	}))))
	fill(ctx, log, 3)
	member := must(log.Join(ctx))
	read(ctx, member, 3)
	fill(ctx, log, 1)
	<-carrying.Done()

	// The pump goes on when it is waited for or, failing that, when it is too late.
	kafka.OnFlush(member, letGo)
	expel(t, log, member)
	var batch consumer.Batch
	for ; len(batch.Assigned) == 0; ok(t, ctx.Err()) {
		batch, _ = member.Poll(ctx, roomy)
	}
	letGo()
	for ; len(batch.Records) == 0; ok(t, ctx.Err()) {
		batch, _ = member.Poll(ctx, roomy)
	}
	if first := batch.Records[0].Offset; first != 0 {
		t.Errorf("the partition came back with nothing committed, and its first record was %d", first)
	}
}

func TestAPausedPartitionIsNotFetchedWithoutEnd(t *testing.T) {
	log := open(t, brisk(newCluster(t).ListenAddrs(), 1).Tuned(kgo.FetchMaxPartitionBytes(1))) // a record at a time
	ctx, member := patient(t), must(log.Join(ctx))
	must(member.Poll(ctx, roomy))
	member.SetPaused(0, true)
	const n, size = 12, 512 << 10
	value := make([]byte, size)
	for range n {
		must(log.Append(ctx, "", value))
	}
	if held := kafka.AwaitFull(ctx, member, 0); held < kafka.SeatWeight || held > kafka.SeatWeight+size {
		t.Errorf("fetching stopped at %d bytes, want just over %d", held, kafka.SeatWeight)
	}
	if paused := kafka.Client(member).PauseFetchPartitions(nil); len(paused) != 1 {
		t.Error("the seat is full, and the client has not been told to pause")
	}
	member.SetPaused(0, false)
	for i, r := range read(ctx, member, n) {
		if r.Offset != int64(i) {
			t.Fatalf("record %d has offset %d", i, r.Offset)
		}
	}
}

func TestAStrandedPartitionWaitsForAnOperator(t *testing.T) {
	sweep(t)
	for want, lose := range map[error]func(*testing.T, *kafka.Log){
		// The consumer committed nothing, so only the anchor can tell.
		consumer.ErrTrimmed: func(t *testing.T, log *kafka.Log) { trim(t, log, consumer.Position{Offset: 3}) },
		kafka.ErrForgotten: func(t *testing.T, log *kafka.Log) {
			ok(t, must(operator(t, log).DeleteGroup(ctx, log.Config().Group)).Err)
		},
	} {
		log, _ := newLog(t, 1)
		ctx, c := patient(t), log.Config()
		fill(ctx, log, 5)
		member := must(log.Join(ctx))
		read(ctx, member, 5)
		ok(t, member.Leave(ctx))
		lose(t, log)

		for range 2 { // a restart is no cure
			member = must(open(t, c).Join(ctx))
			var batch consumer.Batch
			var err error
			for err == nil && len(batch.Records) == 0 {
				batch, err = member.Poll(ctx, roomy)
			}
			if !errors.Is(err, want) || len(batch.Records) > 0 {
				t.Fatalf("the poll gave %v and %v, want only %q", batch.Records, err, want)
			}
			if advice := "--group " + c.Group + " --topic " + c.Topic + ":0 --reset-offsets"; !strings.Contains(err.Error(), advice) {
				t.Errorf("%q does not tell the operator to use %q", err, advice)
			}
			ok(t, member.Leave(ctx))
		}

		ok(t, operator(t, log).CommitAllOffsets(ctx, c.Group, offsets(c.Topic, consumer.Position{Offset: 3})))
		if got := read(ctx, must(log.Join(ctx)), 2)[0].Offset; got != 3 {
			t.Errorf("after a reset to offset 3, reading began at %d", got)
		}
	}
}
