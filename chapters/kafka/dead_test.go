package kafka_test

import (
	"fmt"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"

	"example.com/looptolog/chapters/consumer"
	"example.com/looptolog/chapters/kafka"
)

// letter returns a dead letter of partition 0, with no payload.
func letter(offset int64, cause string) consumer.DeadLetter {
	return consumer.DeadLetter{Record: consumer.Record{Position: consumer.Position{Offset: offset}}, Cause: cause}
}

// expectLetters checks all of a log's letters, each given as "POSITION CAUSE".
func expectLetters(t *testing.T, log *kafka.Log, want ...string) {
	t.Helper()
	letters, err := log.DeadLetters(patient(t), consumer.Position{}, 100)
	ok(t, err)
	var got []string
	for _, l := range letters {
		got = append(got, fmt.Sprint(l.Position, " ", l.Cause))
	}
	if !slices.Equal(got, want) {
		t.Errorf("the dead letters are %q, want %q", got, want)
	}
}

func TestAnotherProcessSeesEachChangeAtOnce(t *testing.T) {
	log, cluster := newLog(t, 1)
	other, member := open(t, log.Config()), must(log.Join(ctx))
	for i := range int64(4) {
		ok(t, member.Bury(ctx, letter(i, "x")))
		cluster.ShufflePartitionLeaders()
		expectLetters(t, other, fmt.Sprintf("0/%d x", i))
		ok(t, log.Forget(ctx, consumer.Position{Offset: i}))
		expectLetters(t, other)

		must(log.Append(ctx, "", nil))
		if end := must(other.Extents(ctx))[0].End; end != i+1 {
			t.Errorf("after %d appends, another process saw the end at %d", i+1, end)
		}
	}
}

func TestATombstoneThatCameAndWentStillCounts(t *testing.T) {
	cluster := newCluster(t)
	config := brisk(cluster.ListenAddrs(), 1)
	ok(t, cluster.CreateTopic(deadTopic(config), 1, map[string]string{"cleanup.policy": "compact", "delete.retention.ms": "0"}))
	log, idle := open(t, config), open(t, config)
	member := must(log.Join(ctx))
	must(member.Poll(patient(t), roomy)) // by when its mark is at offset 0
	ok(t, member.Bury(ctx, letter(1, "forgotten")))
	ok(t, member.Bury(ctx, letter(2, "replaced")))
	expectLetters(t, idle, "0/1 forgotten", "0/2 replaced")

	ok(t, log.Forget(ctx, consumer.Position{Offset: 1}))
	ok(t, member.Bury(ctx, letter(2, "new")))
	ok(t, member.Bury(ctx, letter(3, "last")))
	cluster.Compact()
	expectLetters(t, idle, "0/2 new", "0/3 last")
	expectLetters(t, open(t, config), "0/2 new", "0/3 last")

	ok(t, cluster.DeleteRecords(deadTopic(config), 0, 5))
	expectLetters(t, idle, "0/3 last")
	expectLetters(t, open(t, config), "0/3 last")
}

func TestPayloadsStayOnTheBrokers(t *testing.T) {
	sweep(t)
	log, _ := newLog(t, 1)
	member, dead := must(log.Join(ctx)), letter(0, "")
	dead.Value = make([]byte, 512<<10) // which the brokers hold compressed
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // for what pools hold
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	for dead.Offset = range 64 {
		ok(t, member.Bury(ctx, dead))
	}
	before := heap()
	if got := must(consumer.FindDead(ctx, log, dead.Position)); len(got.Value) != len(dead.Value) {
		t.Errorf("the last letter has %d bytes", len(got.Value))
	}
	if grown := heap() - before; grown > 8<<20 {
		t.Errorf("indexing 32 MiB of letters kept %d bytes", grown)
	}
}

func TestFormatOneStaysReadable(t *testing.T) {
	sweep(t)
	log, _ := newLog(t, 1)
	client := outsider(t, log.Config().Brokers, kgo.DefaultProduceTopic(deadTopic(log.Config())))
	put := func(key, value string) { ok(t, client.ProduceSync(ctx, kgo.KeyStringRecord(key, value)).FirstErr()) }
	put("a stranger's key", "is passed over")
	put(log.ID()+"/0/7", string(must(os.ReadFile("testdata/v1.letter"))))
	want := letter(7, "exit status 1")
	want.Key, want.Value, want.Attempts = "alice", []byte(`{"pay": 100}`), 5
	if got := must(log.DeadLetters(ctx, consumer.Position{}, 9)); !reflect.DeepEqual(got, []consumer.DeadLetter{want}) {
		t.Errorf("read %+v, want %+v", got, want)
	}

	for stored, says := range map[string]string{
		"v2 anything\n":                    "has format 2",
		"v1 attempts=1 key=2 cause=2\nabc": "is damaged",
		"v1 attempts=1 key=-1 cause=0\n":   "is damaged",
		"rubbish":                          "is damaged",
	} {
		put(log.ID()+"/0/7", stored)
		if _, err := consumer.FindDead(ctx, log, want.Position); err == nil || !strings.Contains(err.Error(), "0/7: it "+says) {
			t.Errorf("%q gave %v, want an error that says it %s", stored, err, says)
		}
	}
}
