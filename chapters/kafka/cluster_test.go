package kafka_test

// These tests have kfake do what a real cluster does, and it would not unasked.

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"example.com/looptolog/chapters/consumer"
	"example.com/looptolog/chapters/kafka"
)

// likeTCP makes a pipe whose other end has closed fail as a socket would.
type likeTCP struct{ net.Conn }

func (c likeTCP) Read(b []byte) (int, error) {
	n, err := c.Conn.Read(b)
	return n, asReset("read", err)
}

func (c likeTCP) Write(b []byte) (int, error) {
	n, err := c.Conn.Write(b)
	return n, asReset("write", err)
}

func asReset(op string, err error) error {
	if err == io.ErrClosedPipe {
		return &net.OpError{Op: op, Net: "tcp", Err: os.NewSyscallError(op, syscall.ECONNRESET)}
	}
	return err
}

func TestBrokersGoAwayAndComeBack(t *testing.T) {
	t.Parallel()
	var network kfake.VirtualNetwork
	options := []kfake.Opt{kfake.ListenFn(network.Listen), kfake.Ports(9001, 9002, 9003), kfake.DataDir(t.TempDir())}
	cluster, ctx := newCluster(t, options...), patient(t)
	refusals := make(chan struct{})
	log := open(t, brisk(cluster.ListenAddrs(), 1).Tuned(kgo.Dialer(func(ctx context.Context, kind, address string) (net.Conn, error) {
		if conn, err := network.DialContext(ctx, kind, address); err == nil {
			return likeTCP{conn}, nil
		}
		select {
		case refusals <- struct{}{}:
		default:
		}
		return nil, &net.OpError{Op: "dial", Net: kind, Err: os.NewSyscallError("connect", syscall.ECONNREFUSED)}
	})))
	fill(ctx, log, 2)
	member := must(log.Join(ctx))
	read(ctx, member, 2)
	ok(t, member.Commit(ctx, consumer.Offsets{0: 2}))
	ok(t, member.Bury(ctx, letter(0, "before")))

	cluster.Close()
	calls := []func() error{
		func() error { return failure(log.Append(ctx, "", []byte("during"))) },
		func() error { return failure(log.Extents(ctx)) },
		func() error { return failure(log.DeadLetters(ctx, consumer.Position{}, 1)) },
		func() error { return member.Bury(ctx, letter(1, "during")) },
	}
	results := make(chan error, len(calls))
	for _, call := range calls {
		go func() { results <- call() }()
	}
	for range 100 {
		<-refusals
	}
	newCluster(t, options...)
	for range calls {
		ok(t, <-results)
	}

	var batch consumer.Batch
	for ; len(batch.Records) == 0; ok(t, ctx.Err()) {
		batch, _ = member.Poll(ctx, roomy) // it may report trouble, and a loss
	}
	if r := batch.Records[0]; r.Offset != 2 || string(r.Value) != "during" {
		t.Errorf("reading went on with %q at %v, want what was appended meanwhile", r.Value, r.Position)
	}
	expectLetters(t, log, "0/0 before", "0/1 during")
	log.Close() // while there is a cluster to say goodbye to
}

// A broker that is stopping, or a proxy in front of one, accepts and hangs up.
func TestAHangUpOnANewConnectionPasses(t *testing.T) {
	log, cluster := newLog(t, 1)
	ok(t, log.Forget(ctx, consumer.Position{}))
	for range 3 {
		cluster.ControlKey(kmsg.Fetch.Int16(), func(kmsg.Request) (kmsg.Response, error, bool) { return nil, io.EOF, true })
	}
	expectLetters(t, log)
}

// answerEmpty has the next fetch return no records. A new leader does so, with
// a high watermark of 0, and a broker that is over its quota names no topic.
func answerEmpty(cluster *kfake.Cluster, newLeader bool) {
	cluster.ControlKey(kmsg.Fetch.Int16(), func(r kmsg.Request) (kmsg.Response, error, bool) {
		asked, answer := r.(*kmsg.FetchRequest).Topics[0], r.ResponseKind().(*kmsg.FetchResponse)
		if newLeader {
			answer.Topics = []kmsg.FetchResponseTopic{{
				Topic: asked.Topic, TopicID: asked.TopicID,
				Partitions: []kmsg.FetchResponseTopicPartition{kmsg.NewFetchResponseTopicPartition()},
			}}
		}
		return answer, nil, true
	})
}

func TestAnEmptyAnswerHidesNoLetter(t *testing.T) {
	for _, newLeader := range []bool{true, false} {
		log, cluster := newLog(t, 1)
		member := must(log.Join(ctx))
		ok(t, member.Bury(ctx, letter(0, "x")))
		ok(t, member.Leave(ctx))
		for range 2 { // while the index is read, and while the letter is
			answerEmpty(cluster, newLeader)
			expectLetters(t, log, "0/0 x")
		}
	}
}

func TestNewsOfATopicSpreadsSlowly(t *testing.T) {
	t.Parallel()
	cluster := newCluster(t)
	config := brisk(cluster.ListenAddrs(), 1)
	unheard := func(key kmsg.Key, times int) {
		cluster.Fault(kfake.Fault{Keys: []kmsg.Key{key}, Topic: config.Topic, Err: kerr.UnknownTopicOrPartition, Count: times})
	}
	unheard(kmsg.Metadata, 4)
	log := open(t, config)
	unheard(kmsg.Produce, 6)
	ok(t, failure(log.Append(patient(t), "", nil)))
}

func TestAPassingFaultDoesNotExcuseAnUnfitTopic(t *testing.T) {
	cluster := newCluster(t)
	config := brisk(cluster.ListenAddrs(), 1)
	ok(t, cluster.CreateTopic(config.Topic, 1, map[string]string{"cleanup.policy": "compact"}))
	cluster.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.DescribeConfigs}, Err: kerr.UnknownTopicOrPartition})
	refused(t, config, "it is compacted")
}

func TestReadAndWriteAreAllThePermissionsNeeded(t *testing.T) {
	sweep(t)
	allow := func(kind kmsg.ACLResourceType, name string, op kmsg.ACLOperation) kfake.ACL {
		return kfake.ACL{Resource: kind, Name: name, Pattern: kmsg.ACLResourcePatternTypeLiteral, Operation: op, Allow: true}
	}
	rights := []kfake.ACL{allow(kmsg.ACLResourceTypeGroup, "g", kmsg.ACLOperationRead)}
	for _, topic := range []string{"jobs", "jobs.dead.g"} {
		rights = append(rights, allow(kmsg.ACLResourceTypeTopic, topic, kmsg.ACLOperationRead), allow(kmsg.ACLResourceTypeTopic, topic, kmsg.ACLOperationWrite))
	}
	cluster := newCluster(t, kfake.EnableSASL(), kfake.EnableACLs(), kfake.User("SCRAM-SHA-256", "jobd", "secret", rights...))
	config, ctx := brisk(cluster.ListenAddrs(), 1), patient(t)
	config.Topic, config.Group, config.SASL = "jobs", "other", must(kafka.Login("SCRAM-SHA-256", "jobd", "secret"))
	refused(t, config, "creating jobs: TOPIC_AUTHORIZATION_FAILED")
	ok(t, cluster.CreateTopic("jobs", 1, nil))
	refused(t, config, "jobs.dead.other: TOPIC_AUTHORIZATION_FAILED")

	config.Group = "g"
	ok(t, cluster.CreateTopic("jobs.dead.g", 1, map[string]string{"cleanup.policy": "compact"}))
	log := open(t, config)
	fill(ctx, log, 1)
	member := must(log.Join(ctx))
	read(ctx, member, 1)
	ok(t, member.Bury(ctx, letter(0, "x")))
	ok(t, member.Commit(ctx, consumer.Offsets{0: 1}))
	expectLetters(t, log, "0/0 x")
	if lag := must(log.Extents(ctx))[0].Lag(); lag != 0 {
		t.Errorf("the lag is %d after a commit of everything", lag)
	}
}

func TestASessionThatBrokersRefuseIsReported(t *testing.T) {
	config := brisk(newCluster(t).ListenAddrs(), 1)
	config.Session = 2 * time.Second
	if _, err := must(open(t, config).Join(ctx)).Poll(patient(t), roomy); !errors.Is(err, kerr.InvalidSessionTimeout) {
		t.Errorf("the poll returned %v, want the brokers' complaint", err)
	}
}

func TestWhatIsCommittedMayBeDeleted(t *testing.T) {
	log, _ := newLog(t, 1)
	ctx := patient(t)
	fill(ctx, log, 3)
	member := must(log.Join(ctx))
	read(ctx, member, 3)
	ok(t, member.Bury(ctx, letter(1, "kept")))
	ok(t, member.Commit(ctx, consumer.Offsets{0: 3}))
	ok(t, member.Leave(ctx))
	trim(t, log, consumer.Position{Offset: 3})
	fill(ctx, log, 1)
	if got := read(ctx, must(log.Join(ctx)), 1)[0].Offset; got != 3 {
		t.Errorf("reading went on at %d, want 3", got)
	}
	expectLetters(t, log, "0/1 kept")
}
