package kafka

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"

	"example.com/looptolog/chapters/consumer"
)

// A Log is a [consumer.Log] on a Kafka cluster.
type Log struct {
	config  Config
	client  *kgo.Client
	admin   *kadm.Client
	id      string
	topicID kadm.TopicID

	// A broker refuses a batch whole, so one that was over the topic's limit
	// would have its small records called too large.
	batchBytes int32

	extents shared[[]consumer.Extent]
	caught  shared[struct{}] // catching up with the dead letters
	dead    index

	life    context.Context // ends at Close
	end     context.CancelFunc
	mu      sync.Mutex
	members map[*member]bool // those that have yet to leave
}

// Open connects to a cluster, and creates the log's two topics if they are
// missing. The context is for opening only.
func Open(ctx context.Context, config Config) (*Log, error) {
	if err := config.complete(); err != nil {
		return nil, fmt.Errorf("kafka: %w", err)
	}
	l := &Log{config: config, batchBytes: maxBatch, members: map[*member]bool{}}
	client, err := config.newClient(l.producing()...)
	if err != nil {
		return nil, fmt.Errorf("kafka: %w", err)
	}
	l.client, l.admin = client, kadm.NewClient(client)
	l.life, l.end = context.WithCancel(context.Background())
	if err = l.greet(ctx); err == nil {
		err = l.persist(ctx, "opening "+config.Topic, l.prepare)
	}
	if err != nil {
		l.Close()
		return nil, err
	}
	return l, nil
}

// greet tries each broker once, so that a mistake is reported at once.
func (l *Log) greet(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, l.config.Timeout)
	defer cancel()
	err := l.client.Ping(ctx)
	brokers := strings.Join(l.config.Brokers, ",")
	switch {
	case err == nil:
		return nil
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("kafka: cannot connect to %s: no answer: %w", brokers, err)
	case errors.Is(err, kerr.SaslAuthenticationFailed):
		return fmt.Errorf("kafka: %s refused the user or password: %w", brokers, err)
	case errors.Is(err, io.EOF):
		return fmt.Errorf("kafka: %s hung up; check TLS, and the SASL mechanism, user and password: %w", brokers, err)
	}
	return fmt.Errorf("kafka: cannot connect to %s: %w", brokers, err)
}

// ID returns twelve hexadecimal digits. They are the same for everyone who
// opens the topic, and change if it is deleted and made again.
func (l *Log) ID() string { return l.id }

// Close makes any members leave, and ends the calls that are under way.
func (l *Log) Close() (err error) {
	l.mu.Lock()
	l.end()
	members := l.members
	l.members = nil
	l.mu.Unlock()
	for m := range members {
		err = errors.Join(err, m.Leave(context.Background()))
	}
	l.client.Close()
	return err
}
