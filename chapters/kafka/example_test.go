package kafka_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"example.com/looptolog/chapters/consumer"
	"example.com/looptolog/chapters/kafka"
)

var ctx = context.Background()

// tenJobs returns a cluster whose topic "jobs" has ten records in one partition,
// of which the group "jobs" has committed three.
func tenJobs() (cluster *kfake.Cluster, log *kafka.Log, closeBoth func()) {
	cluster = must(kfake.NewCluster())
	log = must(kafka.Open(ctx, kafka.Config{Brokers: cluster.ListenAddrs(), Topic: "jobs", Partitions: 1}))
	fill(ctx, log, 10)
	member := must(log.Join(ctx))
	read(ctx, member, 10)
	check(member.Commit(ctx, consumer.Offsets{0: 3}))
	check(member.Leave(ctx))
	return cluster, log, func() { log.Close(); cluster.Close() }
}

func Example_silentSkip() {
	cluster, _, tidy := tenJobs() // of which three are done
	defer tidy()
	cluster.DeleteRecords("jobs", 0, 8)

	client := must(kgo.NewClient(kgo.SeedBrokers(cluster.ListenAddrs()...),
		kgo.ConsumerGroup("jobs"), kgo.ConsumeTopics("jobs")))
	defer client.Close()
	fetches := client.PollFetches(ctx)
	fmt.Println("errors:", fetches.Errors())
	fmt.Println("next:", string(fetches.Records()[0].Value))
	// Output:
	// errors: []
	// next: job 8
}

func Example_trimmed() {
	cluster, log, tidy := tenJobs()
	defer tidy()
	cluster.DeleteRecords("jobs", 0, 8)

	member := must(log.Join(ctx))
	var batch consumer.Batch
	var err error
	for err == nil && batch.Records == nil {
		batch, err = member.Poll(ctx, roomy)
	}
	fmt.Println("trimmed:", errors.Is(err, consumer.ErrTrimmed))
	fmt.Printf("%+v\n", must(log.Extents(ctx)))
	// Output:
	// trimmed: true
	// [{Committed:3 End:10}]
}

func ExampleOpen() {
	cluster := must(kfake.NewCluster())
	defer cluster.Close()
	log := must(kafka.Open(ctx, kafka.Config{
		Brokers: cluster.ListenAddrs(), Topic: "jobs",
	}))
	defer log.Close()

	for _, key := range []string{"alice", "bob", "alice"} {
		fmt.Println(key, must(log.Append(ctx, key, []byte("pay"))))
	}
	// Output:
	// alice 5/0
	// bob 6/0
	// alice 5/1
}

// holdRequest makes the brokers sit on the next request of a kind, until the
// function that it returns is called.
func holdRequest(cluster *kfake.Cluster, key kmsg.Key, arrived func()) (release func()) {
	released := make(chan struct{})
	cluster.ControlKey(key.Int16(), func(kmsg.Request) (kmsg.Response, error, bool) {
		cluster.DropControl()
		arrived()
		cluster.SleepControl(func() { <-released })
		return nil, nil, false
	})
	return func() { close(released) }
}

func ExampleErrUnknown() {
	cluster, log, tidy := tenJobs()
	defer tidy()
	hasty, giveUp := context.WithCancel(ctx)
	release := holdRequest(cluster, kmsg.Produce, giveUp)

	_, err := log.Append(hasty, "alice", []byte("pay 100"))
	fmt.Println(err)

	release()
	last := read(ctx, must(log.Join(ctx)), 8)[7]
	fmt.Println(last.Position, last.Key, string(last.Value))
	// Output:
	// kafka: the outcome is unknown: context canceled
	// 0/10 alice pay 100
}

func Example_lag() {
	cluster, _, tidy := tenJobs()
	defer tidy()
	client := must(kgo.NewClient(kgo.SeedBrokers(cluster.ListenAddrs()...)))
	defer client.Close()

	group := must(kadm.NewClient(client).Lag(ctx, "jobs"))["jobs"]
	p := group.Lag["jobs"][0]
	fmt.Println("committed", p.Commit.At, "end", p.End.Offset, "lag", p.Lag)
	// Output:
	// committed 3 end 10 lag 7
}
