package jobs

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"net/netip"
	"strings"
	"time"

	"example.com/looptolog/chapters/kafka"
)

// options is what the command line asks for.
type options struct {
	Config
	exec, webhook, tokenFile string

	data       string
	partitions int
	kafka      kafkaOptions

	daemon           bool
	pidFile, logFile string
	grace            time.Duration
	messages         messageFile
}

// kafkaOptions is the part of that which says how to reach a cluster.
type kafkaOptions struct {
	brokers, topic, group    string
	session                  time.Duration
	tls                      bool
	ca                       string
	sasl, user, passwordFile string
}

// flags returns a set that fills in the options.
func (o *options) flags() *flag.FlagSet {
	f, k := flag.NewFlagSet("jobd", flag.ContinueOnError), &o.kafka
	o.Config = defaults
	o.Listen = netip.MustParseAddrPort("127.0.0.1:8000")
	f.Func("listen", "the `address` for HTTP (default 127.0.0.1:8000)",
		address(&o.Listen, "0.0.0.0"))
	f.Func("console", "a loopback `address` for the console",
		address(&o.Console, "127.0.0.1"))
	f.StringVar(&o.tokenFile, "token-file", "",
		"the token's `file`, or set JOBD_TOKEN")

	f.StringVar(&o.exec, "exec", "", "a shell `command` to run for each job")
	f.StringVar(&o.webhook, "webhook", "", "a `URL` to post each job to")
	f.IntVar(&o.Workers, "workers", o.Workers, "how many jobs run at once")
	f.DurationVar(&o.Timeout, "timeout", o.Timeout, "the limit on one attempt")
	f.IntVar(&o.Attempts, "attempts", o.Attempts, "tries before a job is dead")
	f.DurationVar(&o.Backoff, "backoff", o.Backoff, "rest before a retry, doubling")
	f.IntVar(&o.MaxPayload, "max-payload", o.MaxPayload, "most `bytes` in a job")
	f.IntVar(&o.MaxBacklog, "max-backlog", o.MaxBacklog, "most `jobs` unfinished")

	f.StringVar(&o.data, "data", "jobd-data", "the `folder` of the journal")
	f.IntVar(&o.partitions, "partitions", 0, "of a new journal or topic (default 8)")
	f.StringVar(&k.brokers, "kafka", "", "the `brokers`, as host:port,host:port")
	f.StringVar(&k.topic, "kafka-topic", "jobd", "the `topic` of the jobs")
	f.StringVar(&k.group, "kafka-group", "", "the `group` (default the topic)")
	f.DurationVar(&k.session, "kafka-session", 0,
		"silence before a server is dropped (default 6s)")
	f.BoolVar(&k.tls, "kafka-tls", false, "reach the brokers by TLS")
	f.StringVar(&k.ca, "kafka-ca", "", "a PEM `file` to trust; implies TLS")
	f.StringVar(&k.sasl, "kafka-sasl", "",
		"the `login`: PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512")
	f.StringVar(&k.user, "kafka-user", "", "the `user` for SASL")
	f.StringVar(&k.passwordFile, "kafka-password-file", "",
		"the password's `file`, or set JOBD_KAFKA_PASSWORD")

	f.BoolVar(&o.daemon, "daemon", false, "run in the background")
	f.StringVar(&o.pidFile, "pid", "", "a pid `file` to lock")
	f.StringVar(&o.logFile, "log", "", "a `file` for messages, which SIGHUP reopens")
	f.DurationVar(&o.grace, "grace", 10*time.Second, "how long a stop may take")
	return f
}

// address returns the parser of a flag that is HOST:PORT, :PORT or PORT.
func address(into *netip.AddrPort, noHost string) func(string) error {
	return func(text string) error {
		if strings.Trim(text, "0123456789") == "" && text != "" {
			text = "127.0.0.1:" + text
		}
		host, port, err := net.SplitHostPort(text)
		if err != nil {
			return errors.New("want HOST:PORT, such as 127.0.0.1:8000")
		}
		text = net.JoinHostPort(cmp.Or(host, noHost), port)
		found, err := net.ResolveTCPAddr("tcp", text)
		if err == nil {
			ip := found.AddrPort().Addr().Unmap()
			*into = netip.AddrPortFrom(ip, uint16(found.Port))
		}
		return err
	}
}

// parse reads a command line. If that asks for help, it gives it.
func (o *options) parse(args []string, stdout io.Writer) error {
	f := o.flags()
	f.SetOutput(io.Discard)
	err := f.Parse(args)
	switch {
	case err == flag.ErrHelp:
		printUsage(stdout, f)
	case err != nil && strings.HasSuffix(err.Error(), "parse error"):
		err = fmt.Errorf("%w: write a count as 1000, and a time as 10s", err)
	case err == nil && f.NArg() > 0:
		err = fmt.Errorf("unexpected argument %q", f.Arg(0))
	}
	f.Visit(func(given *flag.Flag) { err = cmp.Or(err, o.vet(given)) })
	return err
}

// vet refuses a flag that was given, but would be ignored or cannot be obeyed.
// An empty one is most likely a shell variable that was never set.
func (o *options) vet(f *flag.Flag) error {
	var value any
	if getter, ok := f.Value.(flag.Getter); ok {
		value = getter.Get()
	}
	n, isInt := value.(int)
	d, isDuration := value.(time.Duration)
	text, isText := value.(string)
	k, most := o.kafka, kafka.MaxRecord-2*maxName
	switch {
	case isInt && n <= 0, isDuration && d <= 0:
		return fmt.Errorf("-%s must be more than 0", f.Name)
	case d > mostTime:
		return fmt.Errorf("-%s can be at most %v", f.Name, mostTime)
	case isText && strings.TrimSpace(text) == "":
		return fmt.Errorf("-%s is empty", f.Name)
	case strings.HasPrefix(f.Name, "kafka-") && k.brokers == "":
		return fmt.Errorf("-%s needs -kafka", f.Name)
	case k.sasl == "" && k.user+k.passwordFile != "":
		return errors.New("a user or password for Kafka needs -kafka-sasl")
	case k.brokers != "" && o.MaxPayload > most:
		return fmt.Errorf("-max-payload can be at most %d with -kafka", most)
	}
	return nil
}
