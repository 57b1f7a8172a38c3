package journal_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"testing"

	"example.com/looptolog/chapters/consumer"
	"example.com/looptolog/chapters/journal"
)

// work appends, reads, buries and commits until it is killed, and prints each
// step once it has returned.
func work(path string) {
	j := must(journal.Open(path, journal.Options{Partitions: 4}))
	for w := range 16 {
		go func() {
			for i := 0; ; i++ {
				value := fmt.Sprintf("%d-%d-%d", os.Getpid(), w, i)
				at := must(j.Append(ctx, fmt.Sprint(w), []byte(value)))
				fmt.Println("appended", at.Partition, at.Offset, value)
			}
		}()
	}
	m := must(j.Join(ctx))
	for {
		records := must(m.Poll(ctx, consumer.Size{Records: 5, Bytes: 1000})).Records
		for _, r := range records {
			fmt.Println("read", r.Partition, r.Offset, string(r.Value))
		}
		if records != nil {
			r := records[0]
			check(m.Bury(ctx, consumer.DeadLetter{Record: r}))
			fmt.Println("buried", r.Partition, r.Offset, string(r.Value))
			check(m.Commit(ctx, past(records)))
			fmt.Println("committed", r.Partition, r.Offset, string(r.Value))
		}
	}
}

func TestKillingTheProcessLosesNothing(t *testing.T) {
	if childPath != "" {
		work(childPath)
	}
	path := newPath(t)
	said := map[string]map[consumer.Position]string{"appended": {}, "read": {}, "buried": {}, "committed": {}}
	lives := []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}
	if testing.Short() {
		lives = []int{0, 3}
	}
	for _, life := range lives {
		cmd := child(t, path)
		cmd.Stderr = os.Stderr
		out := bufio.NewReader(must(cmd.StdoutPipe()))
		check(cmd.Start())
		for n, killed := 0, false; ; n++ {
			// The first life ends before it has begun, and the last not until
			// something has been committed.
			if !killed && n >= life*life*10 && (life < lives[len(lives)-1] || len(said["committed"]) > 0) {
				check(cmd.Process.Kill())
				killed = true
			}
			line, err := out.ReadString('\n')
			if err == io.EOF && killed {
				break
			}
			var verb, value string
			var at consumer.Position
			if _, err := fmt.Sscan(line, &verb, &at.Partition, &at.Offset, &value); err != nil {
				t.Fatalf("the child said %q: %v", line, err)
			}
			if was, ok := said[verb][at]; ok && was != value {
				t.Fatalf("%v was %s as %s, and again as %s", at, verb, was, value)
			}
			said[verb][at] = value
		}
		cmd.Wait()

		j := open(t, path, 4)
		_, records := readAll(j)
		stored := map[consumer.Position]string{}
		for _, r := range records {
			stored[r.Position] = string(r.Value)
		}
		for at, value := range said["appended"] {
			if stored[at] != value && said["read"][at] != value {
				t.Fatalf("life %d: %v was acknowledged, has not been read, and is now %q", life, at, stored[at])
			}
		}
		for at := range said["committed"] {
			if stored[at] != "" {
				t.Fatalf("life %d: %v was committed, and has come back", life, at)
			}
		}
		for at, value := range said["buried"] {
			if letter, err := consumer.FindDead(ctx, j, at); string(letter.Value) != value {
				t.Fatalf("life %d: %v was buried, and is now %q, %v", life, at, letter.Value, err)
			}
		}
		check(j.Close())
	}
}
