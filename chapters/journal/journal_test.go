package journal_test

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"sync"
	"testing"
	"testing/synctest"

	"example.com/looptolog/chapters/consumer"
	"example.com/looptolog/chapters/consumer/logtest"
	"example.com/looptolog/chapters/journal"
)

func TestContract(t *testing.T) {
	var path string
	logtest.Run(t, logtest.Harness{
		Open: func(t *testing.T, n int) consumer.Log {
			path = newPath(t)
			return open(t, path, n)
		},
		Reopen: func(t *testing.T, log consumer.Log) consumer.Log {
			check(log.(*journal.Journal).Close())
			return open(t, path, 0)
		},
	})
}

// fill appends n records under one key, from enough goroutines to be quick.
func fill(j *journal.Journal, key string, n, size int) {
	var writers sync.WaitGroup
	for w := range min(n, 500) {
		writers.Go(func() {
			value := make([]byte, size)
			for i := w; i < n; i += 500 {
				must(j.Append(ctx, key, value))
			}
		})
	}
	writers.Wait()
}

func TestOffsetsAreNeverReissued(t *testing.T) {
	path := newPath(t)
	for want := range int64(3) {
		j := open(t, path, 1)
		if at := must(j.Append(ctx, "k", nil)); at.Offset != want {
			t.Fatalf("with %d records appended and removed, the next went to %v", want, at)
		}
		m, records := readAll(j)
		check(m.Commit(ctx, past(records)))
		check(j.Close())
	}
}

func TestASteadyLoadKeepsASteadyFile(t *testing.T) {
	sweep(t)
	path := newPath(t)
	j := open(t, path, 4)
	j.SkipSyncs()
	m := must(j.Join(ctx))
	for id := range int32(4) {
		fill(j, keyFor(id, 4), 50, 1000) // a backlog that never goes
	}
	for round := range 400 {
		fill(j, keyFor(int32(round%4), 4), 50, 1000)
		check(m.Commit(ctx, past(must(m.Poll(ctx, consumer.Size{Records: 50, Bytes: 1 << 20})).Records)))
	}
	if size := must(os.Stat(path)).Size(); size > 1<<20 {
		t.Errorf("20 MB went through, 250 KB at a time, and the file grew to %d bytes", size)
	}
}

func heap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // and what the first left in pools
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// bbolt keeps a few bytes for each page that it has reused, which is far less
// than one for a record. JOURNAL_BACKLOG=1000000 runs this at full size.
func TestABacklogStaysOutOfTheHeap(t *testing.T) {
	sweep(t)
	n := 50_000
	fmt.Sscan(os.Getenv("JOURNAL_BACKLOG"), &n)
	path := newPath(t)
	j := open(t, path, 1)
	j.SkipSyncs()
	fill(j, "k", 2000, 100)
	before := heap()
	expectNoGrowth := func(when string) {
		grown := heap() - before
		if t.Logf("%s: %d bytes more", when, grown); grown > int64(250_000+n/2) {
			t.Errorf("%s, a backlog of %d took %d bytes of heap", when, n, grown)
		}
	}
	fill(j, "k", n, 100)
	expectNoGrowth("once written")
	check(j.Close())
	j = open(t, path, 1)
	m := must(j.Join(ctx))
	must(m.Poll(ctx, roomy))
	expectNoGrowth("opened again and polled")
	runtime.KeepAlive(m)
}

func TestABacklogStarvesNoOtherPartition(t *testing.T) {
	j := open(t, newPath(t), 8)
	fill(j, keyFor(0, 8), 500, 1)
	fill(j, keyFor(1, 8), 30, 1)
	m := must(j.Join(ctx))
	var turns []int32
	for range 6 {
		turns = append(turns, must(m.Poll(ctx, consumer.Size{Records: 10, Bytes: 1000})).Records[0].Partition)
	}
	if want := []int32{0, 1, 0, 1, 0, 1}; !slices.Equal(turns, want) {
		t.Errorf("the polls read partitions %v, want %v", turns, want)
	}
}

func TestACommitMovesOnlyOverWhatWasRead(t *testing.T) {
	j := open(t, newPath(t), 1)
	fill(j, "k", 5, 1)
	m := must(j.Join(ctx))
	wantError(t, "a commit before the assignment", m.Commit(ctx, consumer.Offsets{0: 0}), consumer.ErrNotOwner)
	must(m.Poll(ctx, consumer.Size{Records: 3, Bytes: 100}))
	check(m.Commit(ctx, consumer.Offsets{0: 2}))
	check(m.Commit(ctx, consumer.Offsets{0: 2}))
	for _, offset := range []int64{-1, 1, 4, 99} {
		wantError(t, fmt.Sprint("a commit of ", offset), m.Commit(ctx, consumer.Offsets{0: offset}), journal.ErrPosition)
	}
	for _, id := range []int32{-1, 1} {
		wantError(t, "a commit of no partition", m.Commit(ctx, consumer.Offsets{0: 3, id: 0}), consumer.ErrNotOwner)
		letter := consumer.DeadLetter{Record: consumer.Record{Position: consumer.Position{Partition: id}}}
		wantError(t, "a burial in no partition", m.Bury(ctx, letter), journal.ErrPosition)
	}
	if got := must(j.Extents(ctx))[0]; got != (consumer.Extent{Committed: 2, End: 5}) {
		t.Errorf("refused commits left the extent at %+v", got)
	}
}

func TestASecondMemberStandsBy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j := open(t, newPath(t), 1)
		fill(j, "k", 2, 1)
		first, _ := readAll(j)
		news := make(chan consumer.Batch, 1)
		go func() { news <- must(must(j.Join(ctx)).Poll(ctx, roomy)) }()
		check(first.Commit(ctx, consumer.Offsets{0: 1}))
		if synctest.Wait(); len(news) > 0 {
			t.Fatal("two members had one partition")
		}
		check(first.Leave(ctx))
		if b := <-news; b.Assigned[0] != 1 || len(b.Records) != 1 {
			t.Errorf("the heir was given %+v, want one record from offset 1", b)
		}
	})
}

func TestRefusedAppendsStoreNothing(t *testing.T) {
	j := open(t, newPath(t), 1)
	_, err := j.Append(ctx, "k", make([]byte, journal.MaxRecord))
	wantError(t, "an append past the limit", err, journal.ErrTooLarge)
	ended, cancel := context.WithCancel(ctx)
	cancel()
	_, err = j.Append(ended, "k", nil)
	wantError(t, "an append whose context had ended", err, context.Canceled)
	if at := must(j.Append(ctx, "k", nil)); at.Offset != 0 {
		t.Errorf("the first good append went to %v", at)
	}
}

func TestTheLargestRecordComesBackWhole(t *testing.T) {
	sweep(t)
	path, value := newPath(t), bytes.Repeat([]byte("0123456789abcdef"), journal.MaxRecord/16)
	j := open(t, path, 1)
	j.SkipSyncs()
	must(j.Append(ctx, "", value))
	check(j.Close())
	if _, records := readAll(open(t, path, 1)); !bytes.Equal(records[0].Value, value) {
		t.Errorf("it came back changed, with %d bytes", len(records[0].Value))
	}
}

func TestCloseEndsEveryCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j := open(t, newPath(t), 1)
		m, _ := readAll(j)
		polled := later(func() error { _, err := m.Poll(ctx, roomy); return err })
		check(j.Close())
		check(j.Close())
		errs := map[string]error{
			"a waiting Poll": <-polled,
			"Commit":         m.Commit(ctx, consumer.Offsets{0: 0}),
			"Bury":           m.Bury(ctx, consumer.DeadLetter{}),
			"Forget":         j.Forget(ctx, consumer.Position{}),
		}
		_, errs["Append"] = j.Append(ctx, "k", nil)
		_, errs["Join"] = j.Join(ctx)
		_, errs["Extents"] = j.Extents(ctx)
		_, errs["DeadLetters"] = j.DeadLetters(ctx, consumer.Position{}, 1)
		for call, err := range errs {
			wantError(t, call, err, consumer.ErrClosed)
		}
	})
}

// Besides the model, this shows that the checks in Open accept whatever shapes
// bbolt's tree takes as it grows and shrinks.
func TestRandomHistoriesSurviveReopening(t *testing.T) {
	sweep(t)
	random, path := rand.New(rand.NewPCG(9, 9)), newPath(t)
	live, dead := map[consumer.Position]int{}, map[consumer.Position]bool{}
	for life := range 30 {
		j := open(t, path, 3)
		j.SkipSyncs()
		m, records := readAll(j)
		letters := must(j.DeadLetters(ctx, consumer.Position{Partition: -1}, 1<<30))
		if len(records) != len(live) || len(letters) != len(dead) {
			t.Fatalf("life %d has %d records and %d letters, want %d and %d", life, len(records), len(letters), len(live), len(dead))
		}
		for _, l := range letters {
			if !dead[l.Position] {
				t.Fatalf("letter %v should not be there", l.Position)
			} else if random.IntN(2) == 0 {
				check(j.Forget(ctx, l.Position))
				delete(dead, l.Position)
			}
		}
		done := records[:random.IntN(len(records)+1)]
		for _, r := range done {
			if size, ok := live[r.Position]; !ok || size != len(r.Value) {
				t.Fatalf("record %v has %d bytes; it was written (%v) with %d", r.Position, len(r.Value), ok, size)
			}
			if delete(live, r.Position); random.IntN(10) == 0 {
				check(m.Bury(ctx, consumer.DeadLetter{Record: r}))
				dead[r.Position] = true
			}
		}
		check(m.Commit(ctx, past(done)))
		for range random.IntN(400) {
			size := random.IntN(1 << random.IntN(16))
			live[must(j.Append(ctx, fmt.Sprint(random.IntN(9)), make([]byte, size)))] = size
		}
		check(j.Close())
	}
}
