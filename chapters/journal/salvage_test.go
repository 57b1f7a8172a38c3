package journal_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/looptolog/chapters/consumer"
	"example.com/looptolog/chapters/journal"
)

// A power cut stores some sectors of the last meta page, and not the others.
func TestATornMetaPageIsACrashAndNotDamage(t *testing.T) {
	sweep(t)
	path, before := sample(t)
	old := must(os.ReadFile(path))
	j := open(t, path, 0)
	must(j.Append(ctx, "k", nil))
	after, whole := contents(j), must(os.ReadFile(path))
	for cut := 0; cut <= 2*page; cut += 512 {
		for _, torn := range [][]byte{
			slices.Concat(whole[:cut], old[cut:2*page], whole[2*page:]),
			slices.Concat(old[:cut], whole[cut:]),
		} {
			overwrite(path, torn)
			if got := contents(open(t, path, 0)); got != before && got != after {
				t.Fatalf("torn at %d, it holds neither the old contents nor the new:\n%.500s", cut, got)
			}
		}
	}
}

// held closes a journal, and returns its records and then its dead letters,
// without their positions.
func held(j *journal.Journal) (all []string) {
	defer j.Close()
	_, records := readAll(j)
	for _, r := range records {
		all = append(all, fmt.Sprintf("record %q %q", r.Key, r.Value))
	}
	for _, l := range must(j.DeadLetters(ctx, consumer.Position{}, 1000)) {
		all = append(all, fmt.Sprintf("dead %q %q %q", l.Key, l.Value, l.Cause))
	}
	return all
}

func TestSalvageSavesWhatIsSoundAndOwnsUpToTheRest(t *testing.T) {
	sweep(t)
	path, _ := sample(t)
	want, sound := held(open(t, path, 0)), must(os.ReadFile(path))
	partial, hopeless := 0, 0
	for start := 0; start < len(bytes.TrimRight(sound, "\x00")); start += page {
		for _, span := range [][2]int{{0, page}, {20, 21}, {72, 73}, {1000, 1001}} {
			spoilt, to := slices.Clone(sound), newPath(t)
			for i := span[0]; i < span[1]; i++ {
				spoilt[start+i] ^= 0x55
			}
			overwrite(path, spoilt)
			account, err := journal.Salvage(path, to)
			if !bytes.Equal(must(os.ReadFile(path)), spoilt) {
				t.Fatal("Salvage changed the old file")
			}
			if errors.Is(err, journal.ErrDamaged) && start >= 2*page {
				hopeless++
				continue
			}
			check(err)
			got, rest := held(open(t, to, 0)), want
			for _, item := range got {
				i := slices.Index(rest, item)
				if i < 0 {
					t.Fatalf("page %d, bytes %v: %.60s is invented or out of order", start/page, span, item)
				}
				rest = rest[i+1:]
			}
			var records, letters int
			must(fmt.Sscanf(account[len(account)-1], "saved %d of %d records and %d", &records, new(int), &letters))
			if records+letters != len(got) || start < 2*page && len(got) < len(want)-1 {
				t.Fatalf("page %d, bytes %v: it holds %d of %d, and said %q", start/page, span, len(got), len(want), account)
			}
			if text := strings.Join(account, "\n"); records < len(want)-2 {
				if partial++; !strings.Contains(text, "lost") && !strings.Contains(text, "meta page") {
					t.Fatalf("page %d, bytes %v: records went without a word: %q", start/page, span, account)
				}
			}
		}
	}
	if partial < 8 || hopeless > 8 {
		t.Errorf("%d were saved in part, and %d not at all; only the root and the head should be fatal", partial, hopeless)
	}
}

func TestASalvagedJournalReissuesNoPosition(t *testing.T) {
	sweep(t)
	from, _ := sample(t)
	to := newPath(t)
	must(journal.Salvage(from, to))
	old, saved := open(t, from, 0), open(t, to, 0)
	for id, was := range must(old.Extents(ctx)) {
		if now := must(saved.Extents(ctx))[id]; now.Committed != was.End || now.Lag() != was.Lag() {
			t.Errorf("partition %d was %+v, and is %+v", id, was, now)
		}
	}
}

func TestSalvageSparesOtherJournals(t *testing.T) {
	sweep(t)
	from, _ := sample(t)
	to, want := sample(t)
	_, err := journal.Salvage(from, to)
	wantError(t, "a salvage onto a journal", err, os.ErrExist)
	j := open(t, to, 0)
	_, err = journal.Salvage(to, newPath(t))
	wantError(t, "a salvage of an open journal", err, journal.ErrInUse)
	if got := contents(j); got != want {
		t.Errorf("it now holds\n%.500s", got)
	}
}
