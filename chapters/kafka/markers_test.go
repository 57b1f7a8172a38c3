package kafka_test

import (
	"crypto/rand"
	"testing"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"

	"example.com/looptolog/chapters/consumer"
)

func TestATrailingMarkerIsNeitherLagNorLoss(t *testing.T) {
	t.Parallel()
	log, cluster := newLog(t, 1)
	ctx, c := patient(t), log.Config()
	expectCommit := func(when string, want int64) {
		t.Helper()
		_, err := cluster.WaitGroupInfo(ctx, c.Group, func(g *kfake.GroupInfo) bool {
			return g != nil && g.Commits[c.Topic][0].Offset >= want
		})
		if got := must(log.Extents(t.Context()))[0].Committed; err != nil || got != want {
			t.Fatalf("%s, the commit is %d, want %d", when, got, want)
		}
	}
	writer := outsider(t, c.Brokers, kgo.TransactionalID(rand.Text()), kgo.DefaultProduceTopic(c.Topic))
	transact := func(end kgo.TransactionEndTry) { // a record, and a marker
		ok(t, writer.BeginTransaction())
		ok(t, writer.ProduceSync(ctx, kgo.StringRecord("job")).FirstErr())
		ok(t, writer.EndTransaction(ctx, end))
	}

	transact(kgo.TryAbort)
	member := must(log.Join(ctx))
	expectCommit("with nothing but an aborted transaction", 2)

	transact(kgo.TryCommit)
	transact(kgo.TryCommit)
	if got := read(ctx, member, 2); len(got) != 2 || got[0].Offset != 2 || got[1].Offset != 4 {
		t.Fatalf("read %v, want the records at 2 and 4, and no marker", got)
	}
	ok(t, member.Commit(ctx, consumer.Offsets{0: 3}))
	expectCommit("while the record at 4 is unfinished", 3)
	ok(t, member.Commit(ctx, consumer.Offsets{0: 5}))
	expectCommit("when every record is finished", 6)
	transact(kgo.TryAbort)
	expectCommit("after a later transaction was aborted", 8)

	ok(t, member.Leave(ctx))
	trim(t, log, consumer.Position{Offset: 8})
	fill(ctx, log, 1)
	if got := read(ctx, must(log.Join(ctx)), 1)[0].Offset; got != 8 {
		t.Errorf("after the markers were trimmed, reading went on at %d, want 8", got)
	}
}
