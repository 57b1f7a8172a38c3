package kafka_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"example.com/looptolog/chapters/consumer"
	"example.com/looptolog/chapters/kafka"
)

// kcat runs the program against a log's cluster, and returns what it prints.
func kcat(t *testing.T, log *kafka.Log, input string, args ...string) string {
	t.Helper()
	if _, err := exec.LookPath("kcat"); err != nil {
		t.Skip("kcat is not installed")
	}
	// An empty file stands in for the user's own settings.
	args = append([]string{"-F", save(t, ""), "-q", "-b", strings.Join(log.Config().Brokers, ",")}, args...)
	cmd := exec.CommandContext(patient(t), "kcat", args...)
	var complaints strings.Builder
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &complaints
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("kcat %q: %v\n%s", args, err, &complaints)
	}
	return string(out)
}

func TestKcatWritesWhereWeWould(t *testing.T) {
	sweep(t)
	t.Parallel()
	log, _ := newLog(t, 8)
	var lines string
	for i := range 20 {
		lines += fmt.Sprintf("key%d:for key%d\n", i, i)
	}
	kcat(t, log, lines, "-P", "-t", log.Config().Topic, "-K:", "-X", "partitioner=murmur2_random")
	for _, r := range read(patient(t), must(log.Join(ctx)), 20) {
		if ours := must(log.Append(ctx, r.Key, nil)); ours.Partition != r.Partition || string(r.Value) != "for "+r.Key {
			t.Errorf("kcat's %s came as %q at %v, and ours went to %v", r.Key, r.Value, r.Position, ours)
		}
	}
}

func TestKcatTakesUpWhereWeLeftOff(t *testing.T) {
	sweep(t)
	t.Parallel()
	log, _ := newLog(t, 1)
	ctx, c := patient(t), log.Config()
	fill(ctx, log, 4)
	member := must(log.Join(ctx))
	records := read(ctx, member, 4)
	ok(t, member.Bury(ctx, consumer.DeadLetter{Record: records[1], Attempts: 5, Cause: "oops"}))
	ok(t, member.Commit(ctx, consumer.Offsets{0: 2}))

	group := must(operator(t, log).Lag(ctx, c.Group))[c.Group]
	if p := group.Lag[c.Topic][0]; p.Lag != 2 || p.Member == nil || p.Member.ClientID != "looptolog" || group.Protocol != "cooperative-sticky" {
		t.Errorf("an operator sees %+v; want a lag of 2, and our member as the owner", group)
	}
	ok(t, member.Leave(ctx))

	if got, want := kcat(t, log, "", "-G", c.Group, "-e", "-f", "%o %k %s\n", c.Topic), "2 key2 job 2\n3 key3 job 3\n"; got != want {
		t.Errorf("in our group kcat read %q, want %q", got, want)
	}
	if lag := must(log.Extents(ctx))[0].Lag(); lag != 0 {
		t.Errorf("after kcat's commit, we see a lag of %d", lag)
	}
	if got, want := kcat(t, log, "", "-C", "-t", deadTopic(c), "-e", "-f", "%k %s"), log.ID()+"/0/begun v1\n"+log.ID()+"/0/1 v1 attempts=5 key=4 cause=4\nkey1oopsjob 1"; got != want {
		t.Errorf("kcat read the dead letter as %q, want %q", got, want)
	}
}
