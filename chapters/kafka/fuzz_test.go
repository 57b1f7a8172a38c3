package kafka

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"example.com/looptolog/chapters/consumer"
)

// Anyone who may write to the topic of dead letters can put anything in it.
func FuzzStoredLetter(f *testing.F) {
	for _, seed := range []string{
		"v1 attempts=5 key=2 cause=3\nabcdefg", "v2 x\n", "v1 attempts=1 key=-1 cause=0\n", "",
		"v1 attempts=1 key=9223372036854775807 cause=9223372036854775807\n", "v1 attempts=1 key=0 cause=0",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, stored []byte) {
		letter, err := decode(consumer.Position{}, stored)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "it ") || len(err.Error()) > 100 {
				t.Errorf("%q was refused with %q, want a short reason of ours", stored, err)
			}
		} else if again := encode(letter); len(letter.Cause) <= maxCause && !bytes.Equal(again, stored) {
			t.Errorf("%q was accepted as the letter that we would store as %q", stored, again)
		}
	})
}

func FuzzLetterRoundTrip(f *testing.F) {
	f.Add("a\nb", "v1 key=9\n", []byte("\n\xff"), 3, 1)
	f.Add("", "é", []byte{}, 0, 3000)
	f.Fuzz(func(t *testing.T, key, cause string, value []byte, attempts, repeats int) {
		cause = strings.Repeat(cause, min(max(repeats, 0), 3*maxCause/(1+len(cause))))
		want := consumer.DeadLetter{Record: consumer.Record{Key: key, Value: append([]byte{}, value...)}, Attempts: attempts, Cause: cause}
		got, err := decode(want.Position, encode(want))
		if len(cause) > maxCause && len(got.Cause) <= maxCause && strings.HasSuffix(got.Cause, "…") {
			want.Cause = got.Cause
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%+v came back as %+v, %v", want, got, err)
		}
	})
}

// Compaction goes by a key's bytes, so nothing of ours may have two spellings.
func FuzzKey(f *testing.F) {
	for _, seed := range []string{"ab/1/2", "ab/1/begun", "ab/+1/begun", "ab/1/begun!", "ab/01/2", "ab/1/ 2", "ab/-1/2", "ab/0/9223372036854775807", "abc/1/2"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, key []byte) {
		l := &Log{id: "ab"}
		if at, ok := parseKey(l.id, key); ok && (!bytes.Equal(key, letterKey(l.id, at)) || at.Partition < 0 || at.Offset+1 <= 0) {
			t.Errorf("%q was taken for the letter of %v", key, at)
		}
		if id, ok := l.parseMark(key); ok && !bytes.Equal(key, l.markKey(id)) {
			t.Errorf("%q was taken for the mark of partition %d", key, id)
		}
	})
}
