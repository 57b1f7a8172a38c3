package journal

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"

	bolt "go.etcd.io/bbolt"

	"example.com/looptolog/chapters/consumer"
)

// version is the format that this release writes, and the newest that it reads.
// Every later format must keep its number in the same place and form.
const version = 1

// The buckets, and the keys in the first of them.
var (
	headBucket   = []byte("journal")
	recordBucket = []byte("records")
	deadBucket   = []byte("dead")

	versionKey = []byte("version")
	idKey      = []byte("id")
	stateKey   = []byte("state")
)

var (
	be         = binary.BigEndian
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
)

// keySize is the length of a position's key.
const keySize = 12

// keyOf returns a position's key. Keys sort as positions do.
func keyOf(at consumer.Position) []byte {
	key := be.AppendUint32(make([]byte, 0, keySize), uint32(at.Partition))
	return be.AppendUint64(key, uint64(at.Offset))
}

// positionOf undoes keyOf.
func positionOf(key []byte) consumer.Position {
	return consumer.Position{Partition: int32(be.Uint32(key)), Offset: int64(be.Uint64(key[4:]))}
}

// checksum covers the key too, so a good value in the wrong place is caught.
func checksum(key, body []byte) uint32 {
	return crc32.Update(crc32.Checksum(key, castagnoli), castagnoli, body)
}

// put stores a body, followed by its checksum.
func put(b *bolt.Bucket, key, body []byte) error {
	return b.Put(key, be.AppendUint32(body, checksum(key, body)))
}

// unseal returns the body of a stored value, or nil if it is not as it was put.
func unseal(key, value []byte) []byte {
	n := len(value) - crc32.Size
	if n < 0 || be.Uint32(value[n:]) != checksum(key, value[:n]) {
		return nil
	}
	return value[:n]
}

// appendText adds a string to a body, with its length in front.
func appendText(body []byte, text string) []byte {
	return append(be.AppendUint32(body, uint32(len(text))), text...)
}

// cutText undoes appendText. If the body is too short, rest is nil.
func cutText(body []byte) (text string, rest []byte) {
	if len(body) < 4 || uint64(be.Uint32(body)) > uint64(len(body)-4) {
		return "", nil
	}
	end := 4 + int(be.Uint32(body))
	return string(body[4:end]), body[end:]
}

// encodeRecord returns a record's body, with room for its checksum.
func encodeRecord(key string, value []byte) []byte {
	body := make([]byte, 0, 4+len(key)+len(value)+crc32.Size)
	return append(appendText(body, key), value...)
}

// decodeRecord copies a record out of its body, which is nil if it was unsound.
func decodeRecord(at consumer.Position, body []byte) (consumer.Record, error) {
	key, value := cutText(body)
	if value == nil {
		return consumer.Record{}, damage("record %v fails its checksum", at)
	}
	return consumer.Record{Position: at, Key: key, Value: bytes.Clone(value)}, nil
}

// encodeLetter returns a dead letter's body.
func encodeLetter(l consumer.DeadLetter) []byte {
	body := appendText(be.AppendUint64(nil, uint64(l.Attempts)), l.Cause)
	return append(appendText(body, l.Key), l.Value...)
}

// decodeLetter copies a dead letter out of the file.
func decodeLetter(key, value []byte) (l consumer.DeadLetter, err error) {
	body := unseal(key, value)
	if len(key) != keySize || len(body) < 8 {
		return l, damage("dead letter %.12x fails its checksum", key)
	}
	l.Attempts = int(be.Uint64(body))
	l.Cause, body = cutText(body[8:])
	l.Record, err = decodeRecord(positionOf(key), body)
	return l, err
}

// putState stores the counts of dead letters and partitions, and the extents.
func putState(tx *bolt.Tx, s state) error {
	body := be.AppendUint64(make([]byte, 0, 16*(len(s.extents)+1)), uint64(s.dead))
	body = be.AppendUint32(body, uint32(len(s.extents)))
	for _, e := range s.extents {
		body = be.AppendUint64(be.AppendUint64(body, uint64(e.Committed)), uint64(e.End))
	}
	return put(tx.Bucket(headBucket), stateKey, body)
}

// readHead returns a file's id and state, if its version is one that we know.
func readHead(tx *bolt.Tx) (id string, s state, err error) {
	head := tx.Bucket(headBucket)
	if head == nil {
		return "", s, damage("it is a database with no %q bucket", headBucket)
	}
	return decodeHead(head.Get)
}

// decodeHead is the work of readHead, given a way to look up the values.
func decodeHead(stored func(key []byte) []byte) (id string, s state, err error) {
	get := func(key []byte) []byte { return unseal(key, stored(key)) }
	if v := get(versionKey); len(v) != 4 || be.Uint32(v) == 0 {
		return "", s, damage("its version cannot be read")
	} else if be.Uint32(v) > version {
		return "", s, fmt.Errorf("%w: its format is %d, and this release reads up to %d", ErrNewer, be.Uint32(v), version)
	}
	id, body := string(get(idKey)), get(stateKey)
	if id == "" || len(body) < 12+16 || int64(len(body)) != 12+16*int64(be.Uint32(body[8:])) {
		return "", s, damage("its id or its offsets cannot be read")
	}
	if be.Uint32(body[8:]) > MaxPartitions {
		return "", s, damage("it has too many partitions")
	}
	s.dead = int64(be.Uint64(body))
	for body = body[12:]; len(body) > 0; body = body[16:] {
		e := consumer.Extent{Committed: int64(be.Uint64(body)), End: int64(be.Uint64(body[8:]))}
		if e.Committed < 0 || e.End < e.Committed {
			return "", s, damage("the offsets of partition %d are out of order", len(s.extents))
		}
		s.extents = append(s.extents, e)
	}
	return id, s, nil
}
