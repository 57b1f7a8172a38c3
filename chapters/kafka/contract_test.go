package kafka_test

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
	"github.com/twmb/franz-go/pkg/kversion"

	"example.com/looptolog/chapters/consumer"
	"example.com/looptolog/chapters/consumer/logtest"
	"example.com/looptolog/chapters/kafka"
)

// reopen closes a log and opens it again.
func reopen(t *testing.T, log consumer.Log) consumer.Log {
	ok(t, log.(*kafka.Log).Close())
	return open(t, log.(*kafka.Log).Config())
}

// abort leaves a gap: a record that nobody should see, and a marker.
func abort(t *testing.T, log consumer.Log, partition int32) {
	c, ctx := log.(*kafka.Log).Config(), patient(t)
	client := outsider(t, c.Brokers, kgo.TransactionalID(rand.Text()), kgo.RecordPartitioner(kgo.ManualPartitioner()))
	ok(t, client.BeginTransaction())
	ok(t, client.ProduceSync(ctx, &kgo.Record{Topic: c.Topic, Partition: partition, Value: []byte("aborted")}).FirstErr())
	ok(t, client.EndTransaction(ctx, kgo.TryAbort))
}

// offsets names one position as an operator's tools do.
func offsets(topic string, at consumer.Position) (o kadm.Offsets) {
	o.AddOffset(topic, at.Partition, at.Offset, -1)
	return o
}

// trim deletes records, as retention would.
func trim(t *testing.T, log consumer.Log, before consumer.Position) {
	l := log.(*kafka.Log)
	deleted, err := operator(t, l).DeleteRecords(patient(t), offsets(l.Config().Topic, before))
	ok(t, cmp.Or(err, deleted.Error()))
}

// expel tells the group, behind a member's back, that it has left.
func expel(t *testing.T, log consumer.Log, member consumer.Source) {
	c := log.(*kafka.Log).Config()
	request := kmsg.NewPtrLeaveGroupRequest()
	request.Group = c.Group
	request.MemberID, _ = kafka.Client(member).GroupMetadata()
	request.Members = []kmsg.LeaveGroupRequestMember{{MemberID: request.MemberID}}
	_, err := request.RequestWith(patient(t), outsider(t, c.Brokers))
	ok(t, err)
}

// TestContract runs the whole suite on the cluster that KAFKA_BROKERS names, as
// HOST:PORT,HOST:PORT, or else on kfake. It deletes the topics that it makes.
func TestContract(t *testing.T) {
	t.Parallel()
	brokers := strings.Split(os.Getenv("KAFKA_BROKERS"), ",")
	if brokers[0] == "" {
		brokers = newCluster(t).ListenAddrs()
	}
	logtest.Run(t, logtest.Harness{
		Open: func(t *testing.T, partitions int) consumer.Log {
			config := brisk(brokers, partitions)
			admin := kadm.NewClient(outsider(t, brokers))
			t.Cleanup(func() {
				admin.DeleteGroup(patient(t), config.Group)
				admin.DeleteTopics(patient(t), config.Topic, deadTopic(config))
			})
			return open(t, config)
		},
		Reopen: reopen, Gap: abort, Trim: trim, Expel: expel, Groups: true,
		Patience: time.Minute,
	})
}

// librdkafka's mock shares no code with franz-go. It runs the checks that need
// one member at a time, and no administrator.
func TestContractOnLibrdkafka(t *testing.T) {
	sweep(t)
	program := os.Getenv("MOCKCLUSTER")
	if program == "" {
		t.Skip("MOCKCLUSTER does not name a build of testdata/mockcluster.c; see .ci/run")
	}
	t.Parallel()
	mock := exec.Command(program)
	in, out := must(mock.StdinPipe()), bufio.NewScanner(must(mock.StdoutPipe()))
	ok(t, mock.Start())
	t.Cleanup(func() { in.Close(); mock.Wait() })
	if !out.Scan() {
		t.Fatal("the mock cluster printed no address")
	}
	brokers := strings.Split(out.Text(), ",")
	var turn sync.Mutex
	logtest.Run(t, logtest.Harness{
		Open: func(t *testing.T, partitions int) consumer.Log {
			t.Parallel()
			turn.Lock()
			defer turn.Unlock()
			config := brisk(brokers, partitions).Tuned(kgo.MaxVersions(kversion.V2_3_0()))
			config.Session = 2 * time.Second // a rebalance there lasts nearly as long
			fmt.Fprintln(in, config.Topic, partitions, deadTopic(config), 1)
			for range 2 {
				if !out.Scan() {
					t.Fatal("the mock cluster did not create the topics")
				}
			}
			return open(t, config)
		},
		Reopen: reopen,
	})
}
