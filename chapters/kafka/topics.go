package kafka

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"strings"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
)

// What new topics are made with. See also [Log.create].
var (
	recordSettings = map[string]*string{
		"cleanup.policy":  new("delete"),
		"retention.ms":    new("-1"), // no limit
		"retention.bytes": new("-1"),
	}
	letterSettings = map[string]*string{
		"cleanup.policy":    new("compact"),
		"max.message.bytes": new(strconv.Itoa(maxLetter)),
	}
)

// prepare sees that both topics are there and fit for use, and names the log.
func (l *Log) prepare(ctx context.Context) error {
	c := &l.config
	topic, err := l.ensure(ctx, c.Topic, cmp.Or(c.Partitions, defaultPartitions), recordSettings)
	if err != nil {
		return err
	}
	if n := len(topic.Partitions); c.Partitions != 0 && c.Partitions != n {
		return fmt.Errorf("it has %d partitions, not %d", n, c.Partitions)
	}
	if _, err := l.ensure(ctx, c.deadTopic(), 1, letterSettings); err != nil {
		return err
	}
	sum := sha256.Sum256(append(topic.ID[:], c.Topic...))
	l.id, l.topicID = fmt.Sprintf("%x", sum[:6]), topic.ID
	return l.readSettings(ctx)
}

// ensure describes a topic, having created it if need be. It looks first, since
// a user who may use a topic is often not allowed to create one.
func (l *Log) ensure(ctx context.Context, name string, partitions int, settings map[string]*string) (kadm.TopicDetail, error) {
	ctx = kadm.WithAuthorizedOps(ctx) // to bypass a cached "no such topic"
	topic, err := l.describe(ctx, name)
	if !errors.Is(err, kerr.UnknownTopicOrPartition) {
		return topic, err
	}
	err = l.create(ctx, name, partitions, settings)
	if err != nil && !errors.Is(err, kerr.TopicAlreadyExists) {
		return topic, fmt.Errorf("creating %s: %w", name, err)
	}
	return l.describe(ctx, name)
}

// create makes a topic that outlives any one broker, if there are enough.
func (l *Log) create(ctx context.Context, name string, partitions int,
	settings map[string]*string) error {
	brokers, err := l.admin.ListBrokers(ctx)
	if err != nil {
		return err
	}
	copies := min(3, len(brokers))
	settings = maps.Clone(settings)
	settings["min.insync.replicas"] = new(strconv.Itoa(max(1, copies-1)))
	_, err = l.admin.CreateTopic(ctx,
		int32(partitions), int16(copies), settings, name)
	return err
}

// describe returns a topic's id, partitions and leaders, as recently heard.
func (l *Log) describe(ctx context.Context, name string) (kadm.TopicDetail, error) {
	topics, err := l.admin.ListTopics(ctx, name)
	if err = cmp.Or(err, topics[name].Err); err != nil {
		return kadm.TopicDetail{}, fmt.Errorf("topic %s: %w", name, err)
	}
	return topics[name], nil
}

// readSettings fits our batches to the topic, and refuses topics that somebody
// else made if they are cleaned in the wrong way. It takes a permission that we
// have no other use for, so brokers that refuse to say are trusted.
func (l *Log) readSettings(ctx context.Context) error {
	records, err := l.settings(ctx, l.config.Topic)
	if err != nil {
		return err
	}
	if strings.Contains(records["cleanup.policy"], "compact") {
		return errors.New("it is compacted, so a waiting record would be deleted by the next with its key")
	}
	if limit, err := strconv.Atoi(records["max.message.bytes"]); err == nil {
		l.batchBytes = int32(max(512, min(limit, maxBatch))) // the client's least
	}
	letters, err := l.settings(ctx, l.config.deadTopic())
	if policy, told := letters["cleanup.policy"]; told && policy != "compact" {
		return fmt.Errorf("%s needs cleanup.policy=compact, not %s, or dead letters would expire", l.config.deadTopic(), policy)
	}
	return err
}

// settings returns those of a topic's settings that the brokers will tell us.
func (l *Log) settings(ctx context.Context, name string) (map[string]string, error) {
	topics, err := l.admin.DescribeTopicConfigs(ctx, name)
	topic, _ := topics.On(name, nil)
	if err = cmp.Or(err, topic.Err); passing(err) {
		return nil, err
	}
	values := map[string]string{}
	for _, setting := range topic.Configs {
		values[setting.Key] = setting.MaybeValue()
	}
	return values, nil
}
