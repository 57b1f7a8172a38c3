package kafka_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"go.uber.org/goleak"

	"example.com/looptolog/chapters/consumer"
	"example.com/looptolog/chapters/kafka"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var roomy = consumer.Size{Records: 1000, Bytes: 1 << 20}

// must returns a value, and panics if there was an error in getting it.
func must[T any](value T, err error) T {
	check(err)
	return value
}

// check panics at an error.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

// ok ends the test at an error.
func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// sweep skips, under -short, a costly test that makes one call at a time.
func sweep(t *testing.T) {
	if testing.Short() {
		t.Skip("a sequential sweep")
	}
}

// patient returns a context that ends only if the test is stuck.
func patient(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	t.Cleanup(cancel)
	return ctx
}

// brisk names a new topic, for clients that notice everything quickly.
func brisk(brokers []string, partitions int) kafka.Config {
	return kafka.Config{Brokers: brokers, Topic: "test-" + rand.Text(), Group: "g" + rand.Text(), Partitions: partitions}.Tuned(
		kgo.HeartbeatInterval(20*time.Millisecond), kgo.FetchMaxWait(20*time.Millisecond),
		kgo.MetadataMinAge(10*time.Millisecond), kgo.RetryBackoffFn(func(int) time.Duration { return 10 * time.Millisecond }))
}

// deadTopic returns the documented name of a log's topic of dead letters.
func deadTopic(c kafka.Config) string { return c.Topic + ".dead." + c.Group }

// newCluster starts three brokers on loopback, for the length of a test.
func newCluster(t *testing.T, options ...kfake.Opt) *kfake.Cluster {
	cluster := must(kfake.NewCluster(options...))
	t.Cleanup(cluster.Close)
	return cluster
}

// virtualCluster starts brokers that need no sockets, so that a test in a
// bubble waits only on its clock. It names a new topic there.
func virtualCluster(t *testing.T, partitions int) (*kfake.Cluster, kafka.Config) {
	network := new(kfake.VirtualNetwork)
	cluster := newCluster(t, kfake.ListenFn(network.Listen), kfake.Ports(9001, 9002, 9003))
	return cluster, brisk(cluster.ListenAddrs(), partitions).Tuned(kgo.Dialer(network.DialContext))
}

// open opens a log for the length of a test.
func open(t *testing.T, config kafka.Config) *kafka.Log {
	t.Helper()
	log, err := kafka.Open(patient(t), config)
	ok(t, err)
	t.Cleanup(func() { log.Close() })
	return log
}

// newLog returns an empty log on a cluster of its own.
func newLog(t *testing.T, partitions int) (*kafka.Log, *kfake.Cluster) {
	cluster := newCluster(t)
	return open(t, brisk(cluster.ListenAddrs(), partitions)), cluster
}

// outsider returns a client that knows nothing of this package.
func outsider(t *testing.T, brokers []string, options ...kgo.Opt) *kgo.Client {
	client := must(kgo.NewClient(append(options, kgo.SeedBrokers(brokers...))...))
	t.Cleanup(client.Close)
	return client
}

// operator returns an administrator's client of a log's cluster.
func operator(t *testing.T, log *kafka.Log) *kadm.Client {
	return kadm.NewClient(outsider(t, log.Config().Brokers))
}

// fill appends n records, each with a key of its own.
func fill(ctx context.Context, log consumer.Log, n int) {
	for i := range n {
		must(log.Append(ctx, fmt.Sprint("key", i), fmt.Append(nil, "job ", i)))
	}
}

// read polls until at least n records have come.
func read(ctx context.Context, source consumer.Source, n int) (records []consumer.Record) {
	for len(records) < n {
		records = append(records, must(source.Poll(ctx, roomy)).Records...)
	}
	return records
}
