package kafka_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"

	"example.com/looptolog/chapters/consumer"
	"example.com/looptolog/chapters/kafka"
)

func TestTheLargestRecordCanBeBuriedAndRevived(t *testing.T) {
	sweep(t)
	log, _ := newLog(t, 1)
	ctx, value := patient(t), make([]byte, kafka.MaxRecord)
	rand.Read(value)
	if _, err := log.Append(ctx, "k", value); !errors.Is(err, kafka.ErrTooLarge) || errors.Is(err, kafka.ErrUnknown) {
		t.Errorf("one byte too many gave %v, want a plain ErrTooLarge", err)
	}
	at := must(log.Append(ctx, "", value))
	member := must(log.Join(ctx))
	ok(t, member.Bury(ctx, consumer.DeadLetter{Record: read(ctx, member, 1)[0], Cause: strings.Repeat("é", 2<<20)}))
	if cause := must(consumer.FindDead(ctx, log, at)).Cause; cause != strings.Repeat("é", 2046)+"…" {
		t.Errorf("a long cause came back as %d bytes; want whole characters and an ellipsis, in 4 KiB", len(cause))
	}
	must(consumer.Revive(ctx, log, at))
	if !bytes.Equal(read(ctx, member, 1)[0].Value, value) {
		t.Error("the revived record is not the one that was buried")
	}
}

func TestATopicsOwnLimitRefusesOnlyWhatIsOverIt(t *testing.T) {
	cluster, ctx := newCluster(t), patient(t)
	config := brisk(cluster.ListenAddrs(), 1)
	ok(t, cluster.CreateTopic(config.Topic, 1, map[string]string{"max.message.bytes": "2000"}))
	log := open(t, config)
	var writers sync.WaitGroup
	for i := range 20 { // at once, so that they would share a batch
		writers.Go(func() {
			value := make([]byte, 800+2000*(i/19))
			rand.Read(value)
			if _, err := log.Append(ctx, "", value); errors.Is(err, kafka.ErrTooLarge) != (len(value) > 2000) {
				t.Errorf("the topic takes 2000 bytes, and an append of %d returned %v", len(value), err)
			}
		})
	}
	writers.Wait()
	if end := must(log.Extents(ctx))[0].End; end != 19 {
		t.Errorf("%d records are stored, want the 19 that fit", end)
	}
}

func TestAnAppendThatIsRetriedIsStoredOnce(t *testing.T) {
	log, cluster := newLog(t, 1)
	fault := cluster.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.Produce}, Err: kerr.RequestTimedOut})
	fill(patient(t), log, 1)
	if end := must(log.Extents(ctx))[0].End; end != 1 || fault.Hits() != 1 {
		t.Errorf("after %d timeouts the log has %d records, want 1 and 1", fault.Hits(), end)
	}
}

func TestOneCallerGivingUpFailsNoOther(t *testing.T) {
	log, cluster := newLog(t, 1)
	hasty, giveUp := context.WithCancel(ctx)
	fault := cluster.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.Produce}, Err: kerr.NotLeaderForPartition, Count: -1,
		When: func(kmsg.Request) bool { giveUp(); return true }})
	if _, err := log.Append(hasty, "a", nil); !errors.Is(err, kafka.ErrUnknown) || !errors.Is(err, context.Canceled) {
		t.Errorf("an append that was given up returned %v, want ErrUnknown and the context's error", err)
	}
	if _, err := log.Append(hasty, "b", nil); err != context.Canceled {
		t.Errorf("an append that was never begun returned %v, want only the context's error", err)
	}
	fault.Remove()
	if at := must(log.Append(patient(t), "c", nil)); at.Offset != 1 {
		t.Errorf("the next append is at %v; want it straight behind the first, which carried on", at)
	}
}

func TestNoCallOutwaitsAFrozenCluster(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cluster, config := virtualCluster(t, 1)
		config.Timeout = time.Second
		log := open(t, config)
		fill(ctx, log, 1)
		member := must(log.Join(ctx))
		read(patient(t), member, 1)
		thaw := make(chan struct{})
		defer close(thaw)
		cluster.Control(func(kmsg.Request) (kmsg.Response, error, bool) { <-thaw; return nil, nil, false })

		calls := []func() error{
			func() error { return failure(log.Append(ctx, "", nil)) },
			func() error { return failure(log.Extents(ctx)) },
			func() error { return failure(log.DeadLetters(ctx, consumer.Position{}, 1)) },
			func() error { return member.Bury(ctx, letter(0, "")) },
			func() error { return member.Commit(ctx, consumer.Offsets{0: 1}) },
		}
		results := make(chan error, len(calls))
		for _, call := range calls {
			go func() { results <- call() }()
		}
		limit := time.After(config.Timeout + time.Millisecond)
		for range calls {
			select {
			case err := <-results:
				if !errors.Is(err, context.DeadlineExceeded) && !errors.Is(err, kafka.ErrUnknown) {
					t.Errorf("a call returned %v, want a timeout", err)
				}
			case <-limit:
				t.Fatal("a call is still waiting, after Config.Timeout")
			}
		}
	})
}
