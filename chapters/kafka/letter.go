package kafka

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strings"

	"example.com/looptolog/chapters/consumer"
)

const (
	maxCause  = 4 << 10 // bytes of a letter's cause that are kept
	maxLetter = 2 << 20 // twice what a topic takes by default
)

// A stored letter has the key ID/PARTITION/OFFSET. Its value is a heading, and
// then the record's key, the cause and the record's value with nothing between.
const (
	keyFormat     = "%s/%d/%d"
	headingFormat = "v%d attempts=%d key=%d cause=%d\n" // the last two in bytes
	letterVersion = 1
)

// letterKey returns the key under which a position's letter is stored.
func letterKey(id string, at consumer.Position) []byte {
	return fmt.Appendf(nil, keyFormat, id, at.Partition, at.Offset)
}

// parseKey undoes letterKey. It reports false for a key of any other log.
func parseKey(id string, key []byte) (at consumer.Position, ok bool) {
	_, err := fmt.Sscanf(string(key), id+"/%d/%d", &at.Partition, &at.Offset)
	possible := at.Partition >= 0 && 0 <= at.Offset && at.Offset < math.MaxInt64
	return at, err == nil && possible && bytes.Equal(key, letterKey(id, at))
}

// encode returns a letter's stored value, with a long cause cut short.
func encode(letter consumer.DeadLetter) []byte {
	cause := letter.Cause
	if len(cause) > maxCause {
		cause = strings.ToValidUTF8(cause[:maxCause-len("…")], "") + "…"
	}
	b := fmt.Appendf(nil, headingFormat, letterVersion, letter.Attempts, len(letter.Key), len(cause))
	return append(append(append(b, letter.Key...), cause...), letter.Value...)
}

// decode undoes encode.
func decode(at consumer.Position, stored []byte) (letter consumer.DeadLetter, _ error) {
	var version, key, cause int
	heading := stored[:bytes.IndexByte(stored, '\n')+1]
	fmt.Sscanf(string(heading), headingFormat, &version, &letter.Attempts, &key, &cause)
	// Whatever was not scanned, or is not spelt as we would, fails to match.
	rest, ok := bytes.CutPrefix(stored, fmt.Appendf(nil, headingFormat, version, letter.Attempts, key, cause))
	switch {
	case version > letterVersion:
		return letter, fmt.Errorf("it has format %d, and this release reads up to %d", version, letterVersion)
	case !ok || version < 1 || key < 0 || cause < 0 || key > len(rest) || cause > len(rest)-key:
		return letter, errors.New("it is damaged")
	}
	letter.Record = consumer.Record{Position: at, Key: string(rest[:key]), Value: bytes.Clone(rest[key+cause:])}
	letter.Cause = string(rest[key : key+cause])
	return letter, nil
}
