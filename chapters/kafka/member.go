package kafka

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"example.com/looptolog/chapters/consumer"
)

// A member is a [consumer.Source]. The client's hooks and the pump write news
// into it, and Poll takes the news out.
type member struct {
	log    *Log
	client *kgo.Client
	hangUp context.CancelFunc // ends whatever the client is doing
	pumped chan struct{}      // closed when the pump has stopped

	mu        sync.Mutex
	changed   chan struct{} // closed, and replaced, on any change
	seats     map[int32]*seat
	lost      []int32 // what Poll has yet to report as lost
	trouble   error   // likewise, the latest failure
	first     int     // rises with each poll, to vary who is read first
	round     int     // how many polls of the client the pump has begun
	interrupt func()  // ends the present one
	left      bool
}

// grouping returns the options of a member's client.
func (m *member) grouping(c *Config) []kgo.Opt {
	return []kgo.Opt{
		kgo.ConsumerGroup(c.Group),
		kgo.ConsumeTopics(c.Topic),
		kgo.DisableAutoCommit(),
		kgo.ConsumeResetOffset(kgo.NoResetOffset()),
		kgo.FetchIsolationLevel(kgo.ReadCommitted()),
		kgo.KeepControlRecords(),
		kgo.FetchMaxWait(100 * time.Millisecond),
		kgo.FetchMaxBytes(seatWeight), // before it is decompressed

		kgo.Balancers(kgo.CooperativeStickyBalancer()),
		kgo.SessionTimeout(c.Session),
		kgo.HeartbeatInterval(c.Session / 6),
		kgo.AdjustFetchOffsetsFn(m.onAssigned),
		kgo.OnPartitionsRevoked(m.onRevoked),
		kgo.OnPartitionsLost(m.onLost),
	}
}

// Join adds a member to the group. It does not wait: partitions, and any
// trouble in getting them, come as news from Poll.
func (l *Log) Join(context.Context) (consumer.Source, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.life.Err() != nil {
		return nil, consumer.ErrClosed
	}
	ctx, hangUp := context.WithCancel(context.Background())
	m := &member{
		log: l, hangUp: hangUp, seats: map[int32]*seat{}, interrupt: func() {},
		pumped: make(chan struct{}), changed: make(chan struct{}),
	}
	m.mu.Lock() // a hook may be called before newClient returns
	defer m.mu.Unlock()
	var err error
	if m.client, err = l.config.newClient(append(m.grouping(&l.config), kgo.WithContext(ctx))...); err != nil {
		hangUp()
		return nil, fmt.Errorf("kafka: %w", err)
	}
	l.members[m] = true
	go m.pump(ctx)
	return m, nil
}

// change runs fn under the lock, and then has everyone who waits look again.
func (m *member) change(fn func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	fn()
	close(m.changed)
	m.changed = make(chan struct{})
}

// await waits until so, which it calls under the lock, reports true.
func (m *member) await(ctx context.Context, so func() bool) error {
	for {
		m.mu.Lock()
		left, changed := m.left, m.changed
		done := !left && so()
		m.mu.Unlock()
		if left {
			return consumer.ErrClosed
		} else if done {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Leave tells the group, so that it need not wait for the session to end.
func (m *member) Leave(ctx context.Context) error {
	var again bool
	m.change(func() { again, m.left, m.seats = m.left, true, map[int32]*seat{} })
	if again {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, m.log.config.Timeout)
	defer cancel()
	err := m.client.LeaveGroupContext(ctx)
	m.hangUp()
	m.client.Close()
	<-m.pumped

	m.log.mu.Lock()
	defer m.log.mu.Unlock()
	delete(m.log.members, m)
	if err != nil {
		return fmt.Errorf("kafka: leaving the group: %w", err)
	}
	return nil
}
