package jobs

import (
	"errors"
	"flag"
	"io"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"

	"example.com/looptolog/chapters/consumer"
)

// configured returns what a command line asks for, with its log open.
func configured(t *testing.T, args ...string) (Config, io.Closer) {
	t.Helper()
	var o options
	if err := errors.Join(o.parse(args, io.Discard), o.configure()); err != nil {
		t.Fatal(err)
	}
	log := must(o.open(t.Context()))
	t.Cleanup(func() { log.Close() })
	o.Log = log
	return o.Config, log
}

func TestBadCommandLinesAreRefusedBeforeAnythingIsMade(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("JOBD_TOKEN", "")
	os.WriteFile("empty", []byte("\r\n"), 0o600)
	os.WriteFile("two", []byte("a\nb\n"), 0o600)
	for line, words := range map[string]string{
		"-nonsense":                     "not defined",
		"extra":                         "unexpected argument",
		"-listen nowhere":               "HOST:PORT",
		"-listen 127.0.0.1:99999":       "invalid port",
		"-listen :0":                    "needs a token",
		"-listen [::]:0":                "needs a token",
		"-console 0.0.0.0:0":            "loopback only",
		"-workers 0":                    "more than 0",
		"-workers 10001":                "at most",
		"-timeout -1s":                  "more than 0",
		"-grace 2562047h47m16s":         "at most",
		"-timeout 10":                   "a time as 10s",
		"-max-payload 1MB":              "a count as 1000",
		"-exec=":                        "-exec is empty",
		"-webhook ftp://localhost":      "http or https",
		"-kafka-session 10s":            "needs -kafka",
		"-kafka-tls":                    "needs -kafka",
		"-kafka x -kafka-user u":        "needs -kafka-sasl",
		"-kafka x -max-payload 1000000": "with -kafka",
		"-max-payload 99999999":         "at most",
		"-token-file missing":           "missing",
		"-token-file empty":             "must hold a secret",
		"-token-file two":               "on one line",
	} {
		var stderr strings.Builder
		if status := Main(strings.Fields(line), io.Discard, &stderr, nil); status == 0 || !strings.Contains(stderr.String(), words) {
			t.Errorf("jobd %s: status %d, %q; want a failure with %q", line, status, &stderr, words)
		}
	}
	if _, err := os.Stat("jobd-data"); err == nil {
		t.Error("a command line that was refused made the data folder")
	}
}

func TestTheHelpAndTheManualHaveEveryFlag(t *testing.T) {
	var help strings.Builder
	if status := Main([]string{"-h"}, &help, io.Discard, nil); status != 0 {
		t.Errorf("jobd -h has the status %d", status)
	}
	manual := string(must(os.ReadFile("../../docs/jobd.md")))
	new(options).flags().VisitAll(func(f *flag.Flag) {
		if !strings.Contains(help.String(), "\n  -"+f.Name+" ") || !strings.Contains(manual, "| `-"+f.Name+"` |") {
			t.Errorf("-%s is missing from flagGroups, or from docs/jobd.md", f.Name)
		}
	})
	for line := range strings.Lines(help.String()) {
		if len(line) > 81 {
			t.Errorf("this line of the help is too wide for a terminal: %s", line)
		}
	}
}

func TestABusyPortIsAnError(t *testing.T) {
	taken := must(net.Listen("tcp", "127.0.0.1:0"))
	defer taken.Close()
	for _, flag := range []string{"-listen", "-console"} {
		var stderr strings.Builder
		args := []string{"-data", t.TempDir(), "-listen", "0", "-workers", "1", flag, taken.Addr().String()}
		if status := Main(args, io.Discard, &stderr, nil); status != 1 || !strings.Contains(stderr.String(), taken.Addr().String()) {
			t.Errorf("%s on a busy port: status %d, %q", flag, status, &stderr)
		}
	}
}

func TestSecretsAreReadAsSavedAndNotPassedOn(t *testing.T) {
	path := filepath.Join(t.TempDir(), "token")
	for _, saved := range []string{"ab", "\ufeffab\r\n", "\xff\xfea\x00b\x00\r\x00\n\x00"} {
		os.WriteFile(path, []byte(saved), 0o600)
		if got, err := secret("JOBD_TOKEN", path); got != "ab" {
			t.Errorf("%q reads as %q, %v", saved, got, err)
		}
	}
	t.Setenv("JOBD_TOKEN", "hush")
	t.Setenv("JOBD_KAFKA_PASSWORD", "hush")
	t.Setenv("JOBD_OTHER", "plain")
	config, _ := configured(t, "-data", t.TempDir(), "-exec", onThisSystem("env | grep ^JOBD; exit 1", "set JOBD& exit 1"))
	env := config.Kinds["exec"](t.Context(), Job{}).Error()
	if config.Token != "hush" || strings.Contains(env, "hush") || !strings.Contains(env, "plain") {
		t.Errorf("the token is %q, and a command sees %q", config.Token, env)
	}
}

func TestStatesSurviveARestartOnEitherLog(t *testing.T) {
	t.Parallel()
	cluster := must(kfake.NewCluster(kfake.NumBrokers(2)))
	t.Cleanup(cluster.Close)
	for flag, value := range map[string]string{"-data": t.TempDir(), "-kafka": strings.Join(cluster.ListenAddrs(), ",")} {
		t.Run(flag, func(t *testing.T) {
			t.Parallel()
			begin := func() (*rig, io.Closer) {
				config, log := configured(t, "-listen", "localhost:0", "-attempts", "1", "-workers", "4", flag, value)
				config.Kinds = obedient(nil)
				return start(t, config), log
			}
			r, log := begin()
			done, dead, retried := r.post("a", ""), r.post("a", "fail"), r.post("a", "fail")
			held, queued := r.post("a", "hold"), r.post("a", "")
			r.await(Running, 4)
			heir := r.want(201, "", "POST /dead/"+retried+"/retry", "").field("id").(string)
			eventually(t, "the dead job is committed", func() bool { return r.do("GET /work/"+retried, "").field("committed") == true })
			r.stop(ages / 100)
			log.Close()

			r, _ = begin()
			r.wantState(done, StateDone)
			r.wantState(dead, StateDead)
			r.want(200, `"retried_as":"`+heir, "GET /work/"+retried, "")
			r.wantState(queued, StateQueued)
			r.await(Running, 1)
			r.wantState(held, StateRunning)
			r.want(404, "", "GET /work/"+heir+strconv.Itoa(0), "")
		})
	}
}

func TestTheSessionCanBeAsLongAsAClusterDemands(t *testing.T) {
	cluster := must(kfake.NewCluster(kfake.NumBrokers(1), kfake.GroupMinSessionTimeout(10*time.Second)))
	t.Cleanup(cluster.Close)
	config, _ := configured(t, "-listen", "0", "-workers", "1", "-kafka", cluster.ListenAddrs()[0], "-kafka-session", "10s")
	r := start(t, config)
	r.post("a", "")
	r.await(consumer.Handled, 1)
	r.stop(ages)
}
