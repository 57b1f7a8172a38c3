package main

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"

	"example.com/looptolog/chapters/consumer"
	"example.com/looptolog/chapters/consumer/memlog"
	"example.com/looptolog/chapters/kafka"
	"example.com/looptolog/chapters/reactor"
)

const (
	orderedWork = "A record, of 100,000 in order, from memory"
	brokerWork  = "A record, of 100,000 in order, from kfake"
	eachWork    = "The same, with `CommitEach`"
	keyedWork   = "64 keys with 1 ms handlers, from memory"

	commitEach = "franz-go, a commit for each"
	noLog      = "64 goroutines and no log"

	backlog       = 100_000
	slowBacklog   = 10_000 // for those that commit each record
	keyCount      = 64
	recordsPerKey = 500
	benchTopic    = "bench"
)

var consumerSuite = suite{
	name: "Consumer",
	rows: []row{
		{work: orderedWork, unit: "ns", peers: []goal{{commitEach, 50}}},
		{work: brokerWork, unit: "ns", peers: []goal{{commitEach, 0}}},
		{work: eachWork, unit: "ns", peers: []goal{{commitEach, 0}}},
		{work: keyedWork, unit: "s", peers: []goal{{noLog, 0.8}}},
	},
	entrants: []entrant{{ours, ourConsumer}, {commitEach, kgoConsumer}, {noLog, idealKeys}},
}

// recordValue is what every record holds.
var recordValue = make([]byte, 100)

// recordKey returns the key of the i'th record.
func recordKey(i int) string { return strconv.Itoa(i % keyCount) }

// A stopwatch runs from the first record, so that joining a group is left out.
type stopwatch struct{ began time.Time }

// record notes that a record has come.
func (s *stopwatch) record() {
	if s.began.IsZero() {
		s.began = time.Now()
	}
}

// per returns the nanoseconds that each of n records took.
func (s *stopwatch) per(n int) float64 { return float64(time.Since(s.began)) / float64(n) }

// consumeAll returns our time for each of n records, up to the last commit.
func consumeAll(source consumer.Source, n int, config consumer.Config) (each float64, err error) {
	clock := reactor.NewReal()
	loop := reactor.New(clock, clock)
	var watch stopwatch
	var c *consumer.Machine
	handled := 0
	config.Observe = func(e consumer.Event) {
		switch {
		case e.Err != nil:
			err = errors.Join(err, e.Err)
			c.Close(0, nil)
		case e.Kind == consumer.Fetched:
			watch.record()
		case e.Kind == consumer.Handled:
			if handled++; handled == n {
				c.Close(time.Minute, nil)
			}
		case e.Kind == consumer.Committed && e.Offset == int64(n):
			each = watch.per(n)
		}
	}
	if c, err = consumer.Start(loop, source, config); err == nil {
		loop.Run(reactor.Default)
	}
	return each, err
}

// fromMemory is consumeAll on a new log in memory.
func fromMemory(n int, config consumer.Config) (float64, error) {
	log := memlog.New(1)
	for i := range n {
		log.AppendTo(0, recordKey(i), recordValue)
	}
	source, _ := log.Join(context.Background())
	return consumeAll(source, n, config)
}

// ourConsumer measures the ordered consumer.
func ourConsumer(string) (readings, error) {
	atOnce := func(d consumer.Delivery) { d.Done(nil) }
	slowly := func(d consumer.Delivery) { time.AfterFunc(time.Millisecond, func() { d.Done(nil) }) }
	fromBroker := func(n int, each bool) (float64, error) {
		return onKfake(n, func(brokers []string) (float64, error) {
			log, err := kafka.Open(context.Background(), kafka.Config{Brokers: brokers, Topic: benchTopic})
			if err != nil {
				return 0, err
			}
			defer log.Close()
			source, err := log.Join(context.Background())
			if err != nil {
				return 0, err
			}
			return consumeAll(source, n, consumer.Config{Handler: atOnce, CommitEach: each})
		})
	}
	ordered, err1 := fromMemory(backlog, consumer.Config{Handler: atOnce})
	keyed, err2 := fromMemory(keyCount*recordsPerKey, consumer.Config{Handler: slowly, Order: consumer.ByKey})
	broker, err3 := fromBroker(backlog, false)
	each, err4 := fromBroker(slowBacklog, true)
	return readings{orderedWork: ordered, brokerWork: broker, eachWork: each, keyedWork: keyed * keyCount * recordsPerKey / 1e9},
		errors.Join(err1, err2, err3, err4)
}

// idealKeys times the handlers' waits alone, with every key in parallel.
func idealKeys(string) (readings, error) {
	return readings{keyedWork: perCall(keyCount, recordsPerKey, func() { time.Sleep(time.Millisecond) }) * recordsPerKey / 1e9}, nil
}

// kgoConsumer measures the plain way: handle a record, commit it, take the next.
func kgoConsumer(string) (readings, error) {
	each, err := onKfake(slowBacklog, func(brokers []string) (float64, error) {
		client, err := kgo.NewClient(kgo.SeedBrokers(brokers...), kgo.ConsumerGroup(benchTopic), kgo.ConsumeTopics(benchTopic), kgo.DisableAutoCommit())
		if err != nil {
			return 0, err
		}
		defer client.Close()
		ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
		defer cancel()
		var watch stopwatch
		for n := 0; n < slowBacklog; {
			fetches := client.PollFetches(ctx)
			if err := fetches.Err(); err != nil {
				return 0, err
			}
			for r := range fetches.RecordsAll() {
				watch.record()
				if err := client.CommitRecords(ctx, r); err != nil {
					return 0, err
				}
				n++
			}
		}
		return watch.per(slowBacklog), nil
	})
	return readings{orderedWork: each, brokerWork: each, eachWork: each}, err
}

// onKfake fills one partition of a broker in this process, and gives measure its
// address.
func onKfake(n int, measure func(brokers []string) (float64, error)) (float64, error) {
	cluster, err := kfake.NewCluster(kfake.NumBrokers(1), kfake.SeedTopics(1, benchTopic))
	if err != nil {
		return 0, err
	}
	defer cluster.Close()
	producer, err := kgo.NewClient(kgo.SeedBrokers(cluster.ListenAddrs()...))
	if err != nil {
		return 0, err
	}
	defer producer.Close()
	records := make([]*kgo.Record, n)
	for i := range records {
		records[i] = &kgo.Record{Topic: benchTopic, Key: []byte(recordKey(i)), Value: recordValue}
	}
	if err := producer.ProduceSync(context.Background(), records...).FirstErr(); err != nil {
		return 0, err
	}
	return measure(cluster.ListenAddrs())
}
