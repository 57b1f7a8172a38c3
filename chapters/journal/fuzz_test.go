package journal_test

import (
	"bytes"
	"errors"
	"os"
	"testing"

	bolt "go.etcd.io/bbolt"

	"example.com/looptolog/chapters/journal"
)

// tryFile sees that a file is either refused, or can be read and written. What
// can be salvaged from it must open.
func tryFile(t *testing.T, path string) (held string, opened bool) {
	if _, err := journal.Salvage(path, path+".new"); err == nil {
		contents(open(t, path+".new", 0))
	} else if !errors.Is(err, journal.ErrDamaged) && !errors.Is(err, journal.ErrNewer) {
		t.Fatalf("Salvage returned %v", err)
	}
	j, err := journal.Open(path, journal.Options{})
	if errors.Is(err, journal.ErrDamaged) || errors.Is(err, journal.ErrNewer) {
		return "", false
	}
	check(err)
	held = contents(j)
	j = open(t, path, 0)
	must(j.Append(ctx, "k", nil))
	m, records := readAll(j)
	check(errors.Join(m.Commit(ctx, past(records)), j.Close()))
	contents(open(t, path, 0))
	return held, true
}

// Any bytes, anywhere in the file.
func FuzzPages(f *testing.F) {
	path, want := sample(f)
	sound := bytes.TrimRight(must(os.ReadFile(path)), "\x00")
	sound = append(sound, make([]byte, 2*page-len(sound)%page)...)
	f.Add(uint8(4), uint16(10), []byte{0xff, 0xff})
	f.Add(uint8(6), uint16(12), []byte{1})
	f.Fuzz(func(t *testing.T, id uint8, at uint16, patch []byte) {
		path, spoilt := newPath(t), bytes.Clone(sound)
		copy(spoilt[(int(id)*page+int(at)%page)%len(spoilt):], patch)
		check(os.WriteFile(path, spoilt, 0o600))
		if got, opened := tryFile(t, path); opened && got != want {
			t.Errorf("it opened, and holds\n%.500s\nwant\n%.500s", got, want)
		}
	})
}

// Any entry, with a sound checksum, so that it gets as far as being decoded.
func FuzzEntries(f *testing.F) {
	sound := must(os.ReadFile("testdata/v1.journal"))
	zeros := func(n int) string { return string(make([]byte, n)) }
	for _, seed := range []struct {
		bucket    uint8
		key, body string
	}{
		{0, "state", zeros(11) + "\x01" + zeros(7) + "\x09" + zeros(8)}, // committed past its end
		{0, "version", "\x00\x00\x00\x02"},
		{1, zeros(11) + "\x02", "\xff\xff\xff\xffk"},
		{1, "\xff" + zeros(11), zeros(4)},
		{2, zeros(12), zeros(11) + "\x09why"},
		{2, "\xff" + zeros(11), zeros(16)},
	} {
		f.Add(seed.bucket, []byte(seed.key), []byte(seed.body))
	}
	f.Fuzz(func(t *testing.T, bucket uint8, key, body []byte) {
		path := newPath(t)
		check(os.WriteFile(path, sound, 0o600))
		tamper(path, func(tx *bolt.Tx) error {
			name := []string{"journal", "records", "dead"}[bucket%3]
			journal.Put(tx.Bucket([]byte(name)), key, bytes.Clone(body)) // unless bbolt refuses the key
			return nil
		})
		tryFile(t, path)
	})
}
