package kafka_test

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"golang.org/x/text/encoding/unicode"

	"example.com/looptolog/chapters/consumer"
	"example.com/looptolog/chapters/kafka"
)

// refused checks that a log does not open, and that the error says why.
func refused(t *testing.T, config kafka.Config, want string) {
	t.Helper()
	log, err := kafka.Open(patient(t), config)
	if err == nil {
		log.Close()
	}
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("Open returned %v, want an error that says %q", err, want)
	}
}

func TestABadConfigDialsNothing(t *testing.T) {
	good := brisk([]string{"broker.invalid:1"}, 0).Tuned(kgo.Dialer(func(_ context.Context, _, address string) (net.Conn, error) {
		t.Errorf("the client wanted to dial %s", address)
		return nil, errors.New("no")
	}))
	for _, broker := range []string{"", "host", ":9092", "host:", "host:0", "host:65536", "kafka://host:9092"} {
		config := good
		config.Brokers = []string{broker}
		refused(t, config, "is not HOST:PORT")
	}
	for want, spoil := range map[string]func(*kafka.Config){
		"no broker":      func(c *kafka.Config) { c.Brokers = nil },
		`topic ""`:       func(c *kafka.Config) { c.Topic = "" },
		`group "a b"`:    func(c *kafka.Config) { c.Group = "a b" },
		"243 characters": func(c *kafka.Config) { c.Topic, c.Group = strings.Repeat("x", 243), "g" },
		"not -1":         func(c *kafka.Config) { c.Partitions = -1 },
		"at least 1s":    func(c *kafka.Config) { c.Timeout = -1 },
		"in the clear":   func(c *kafka.Config) { c.SASL = must(kafka.Login("plain", "u", "p")) },
	} {
		config := good
		spoil(&config)
		refused(t, config, want)
	}
}

func TestAnUnreachableBrokerIsNamed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config := brisk([]string{"broker.invalid:1"}, 0).Tuned(kgo.Dialer(func(ctx context.Context, _, _ string) (net.Conn, error) {
			ours, silent := net.Pipe()
			t.Cleanup(func() { silent.Close() })
			return ours, nil
		}))
		config.Timeout = time.Second
		refused(t, config, "cannot connect to "+config.Brokers[0]+": no answer")

		dials := 0
		refused(t, config.Tuned(kgo.Dialer(func(context.Context, string, string) (net.Conn, error) {
			dials++
			return nil, errors.New("connection refused")
		})), config.Brokers[0]+": unable to dial: connection refused")
		if dials != 1 {
			t.Errorf("Open dialled %d times; it should report the first refusal", dials)
		}
	})
}

func TestNewTopicsKeepEverything(t *testing.T) {
	cluster := newCluster(t)
	config := brisk(cluster.ListenAddrs(), 0)
	var racing sync.WaitGroup
	for range 3 {
		racing.Go(func() { check(must(kafka.Open(ctx, config)).Close()) })
	}
	racing.Wait()
	log := open(t, config)
	if n := len(must(log.Extents(ctx))); n != 8 {
		t.Errorf("a new topic has %d partitions, want 8", n)
	}
	settings := map[string]string{}
	for _, topic := range must(operator(t, log).DescribeTopicConfigs(ctx, config.Topic, deadTopic(config))) {
		for _, s := range topic.Configs {
			settings[topic.Name+" "+s.Key] = s.MaybeValue()
		}
	}
	for key, want := range map[string]string{
		config.Topic + " retention.ms": "-1", config.Topic + " retention.bytes": "-1", deadTopic(config) + " cleanup.policy": "compact",
	} {
		if settings[key] != want {
			t.Errorf("%s is %q, want %q", key, settings[key], want)
		}
	}
}

func TestNewTopicsOutliveABroker(t *testing.T) {
	sweep(t)
	for _, want := range []struct {
		brokers, copies int
		inSync          string
	}{{1, 1, "1"}, {2, 2, "1"}, {3, 3, "2"}, {5, 3, "2"}} {
		cluster := newCluster(t, kfake.NumBrokers(want.brokers))
		config := brisk(cluster.ListenAddrs(), 1)
		open(t, config)
		for _, name := range []string{config.Topic, deadTopic(config)} {
			topic := cluster.TopicInfo(name)
			if inSync := topic.Configs["min.insync.replicas"]; topic.NumReplicas != want.copies || inSync == nil || *inSync != want.inSync {
				t.Errorf("%s was made as %+v, want %+v", name, topic, want)
			}
		}
	}
}

func TestUnfitTopicsAreRefused(t *testing.T) {
	cluster := newCluster(t)
	config := brisk(cluster.ListenAddrs(), 2)
	ok(t, cluster.CreateTopic(config.Topic, 3, nil))
	refused(t, config, "it has 3 partitions, not 2")
	config.Partitions = 0
	ok(t, cluster.CreateTopic(deadTopic(config), 1, nil))
	refused(t, config, "dead letters would expire")

	config = brisk(cluster.ListenAddrs(), 0)
	ok(t, cluster.CreateTopic(config.Topic, 1, map[string]string{"cleanup.policy": "compact"}))
	refused(t, config, "it is compacted")
}

func TestATopicMadeAgainIsAnotherLog(t *testing.T) {
	log, cluster := newLog(t, 1)
	if again := open(t, log.Config()).ID(); again != log.ID() || !regexp.MustCompile(`^[0-9a-f]{12}$`).MatchString(again) {
		t.Errorf("one topic has the ids %q and %q", log.ID(), again)
	}
	ok(t, must(log.Join(ctx)).Bury(ctx, letter(0, "old")))
	ok(t, log.Close())
	ok(t, cluster.DeleteTopic(log.Config().Topic))
	successor := open(t, log.Config())
	if successor.ID() == log.ID() {
		t.Error("a new topic has the id of the one that was deleted")
	}
	expectLetters(t, successor)
}

func TestAClosedLogSaysSo(t *testing.T) {
	log, _ := newLog(t, 1)
	member := must(log.Join(ctx))
	ok(t, log.Close())
	ok(t, log.Close())
	for call, err := range map[string]error{
		"Append": failure(log.Append(ctx, "", nil)), "Join": failure(log.Join(ctx)), "Extents": failure(log.Extents(ctx)),
		"DeadLetters": failure(log.DeadLetters(ctx, consumer.Position{}, 1)), "Poll": failure(member.Poll(ctx, roomy)),
	} {
		if !errors.Is(err, consumer.ErrClosed) {
			t.Errorf("%s returned %v, want ErrClosed", call, err)
		}
	}
}

// failure returns only the error of a call.
func failure[T any](_ T, err error) error { return err }

// certify returns a server's configuration, and its certificate as PEM.
func certify() (*tls.Config, string) {
	public, private, _ := ed25519.GenerateKey(nil)
	template := &x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotAfter: time.Now().Add(time.Hour)}
	der := must(x509.CreateCertificate(rand.Reader, template, template, public, private))
	return &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: private}}},
		string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}))
}

// save writes a temporary file.
func save(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "ca.pem")
	ok(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestTLSAndSASL(t *testing.T) {
	sweep(t)
	server, ca := certify()
	_, otherCA := certify()
	for _, mechanism := range []string{"PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"} {
		t.Run(mechanism, func(t *testing.T) {
			t.Parallel()
			cluster := newCluster(t, kfake.NumBrokers(1), kfake.TLS(server), kfake.EnableSASL(), kfake.Superuser(mechanism, "jobd", "right"))
			config := brisk(cluster.ListenAddrs(), 1)
			config.TLS = must(kafka.LoadTLS(save(t, ca)))
			refused(t, config, "password")
			config.SASL = must(kafka.Login(mechanism, "jobd", "wrong"))
			refused(t, config, "password")

			config.SASL = must(kafka.Login(strings.ToLower(mechanism), "jobd", "right"))
			log := open(t, config)
			fill(ctx, log, 1)
			if got := read(patient(t), must(log.Join(ctx)), 1); string(got[0].Value) != "job 0" {
				t.Errorf("read %q, want what was appended", got[0].Value)
			}

			config.TLS = must(kafka.LoadTLS(save(t, otherCA)))
			refused(t, config, "certificate")
			config.TLS, config.SASL = nil, nil
			refused(t, config, "TLS")
		})
	}
}

func TestACAFileAsPeopleSaveIt(t *testing.T) {
	_, ca := certify()
	want := must(kafka.LoadTLS(save(t, ca))).RootCAs
	for name, text := range map[string]string{
		"a byte order mark": "\ufeff" + ca,
		"CRLF":              strings.ReplaceAll(ca, "\n", "\r\n"),
		"UTF-16":            must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(ca)),
	} {
		if got, err := kafka.LoadTLS(save(t, text)); err != nil || !got.RootCAs.Equal(want) {
			t.Errorf("with %s, the file does not give the same authority: %v", name, err)
		}
	}
	for what, err := range map[string]error{
		"a file of no certificates": failure(kafka.LoadTLS(save(t, "hello"))),
		"a missing file":            failure(kafka.LoadTLS(filepath.Join(t.TempDir(), "none"))),
		"an unknown mechanism":      failure(kafka.Login("MD5", "u", "p")),
		"an empty password":         failure(kafka.Login("PLAIN", "u", "")),
	} {
		if err == nil {
			t.Errorf("%s was accepted", what)
		}
	}
}
