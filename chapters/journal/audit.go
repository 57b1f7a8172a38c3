package journal

import (
	bolt "go.etcd.io/bbolt"

	"example.com/looptolog/chapters/consumer"
)

// An audit is told of every entry in a file, in order, and remembers only
// enough to say whether they are what the state promises.
type audit struct {
	found [MaxPartitions]consumer.Extent // the records of each partition
	dead  int64
	err   error // the first fault
}

// checkEntry sees that a key and its value can be read.
func checkEntry(bucket string, key, value []byte) (err error) {
	switch {
	case bucket == string(headBucket):
		if unseal(key, value) == nil {
			return damage("its %.20q fails its checksum", key)
		}
	case len(key) != keySize || be.Uint32(key) >= MaxPartitions:
		return damage("key %.12x is not a position", key)
	case bucket == string(deadBucket):
		_, err = decodeLetter(key, value)
	default:
		_, err = decodeRecord(positionOf(key), unseal(key, value))
	}
	return err
}

// entry checks an entry, and counts it.
func (a *audit) entry(bucket string, key, value []byte) {
	if a.err == nil {
		a.err = checkEntry(bucket, key, value)
	}
	if a.err == nil && bucket == string(recordBucket) {
		a.err = a.follow(positionOf(key))
	} else if bucket == string(deadBucket) {
		a.dead++
	}
}

// follow sees that a record comes straight after the last in its partition.
func (a *audit) follow(at consumer.Position) error {
	found := &a.found[at.Partition]
	if found.Lag() == 0 {
		found.Committed, found.End = at.Offset, at.Offset
	}
	if at.Offset != found.End {
		return damage("record %d/%d is missing", at.Partition, found.End)
	}
	found.End++
	return nil
}

// verdict compares what was found with what there should be.
func (a *audit) verdict(tx *bolt.Tx, s state) error {
	if tx.Bucket(recordBucket) == nil || tx.Bucket(deadBucket) == nil {
		return damage("a bucket is missing")
	} else if a.err != nil {
		return a.err
	}
	var want [MaxPartitions]consumer.Extent
	copy(want[:], s.extents)
	for id, found := range a.found {
		if e := want[id]; found != e && (found.Lag() != 0 || e.Lag() != 0) {
			return damage("partition %d should have %d records from offset %d, and has %d from %d",
				id, e.Lag(), e.Committed, found.Lag(), found.Committed)
		}
	}
	if a.dead != s.dead {
		return damage("it has %d dead letters, and should have %d", a.dead, s.dead)
	}
	return nil
}
