package journal

import (
	"bytes"

	bolt "go.etcd.io/bbolt"

	"example.com/looptolog/chapters/consumer"
)

// scan yields a partition's records from an offset up to end, until yield
// returns false. There are no gaps in a journal, so a gap is damage.
func scan(
	tx *bolt.Tx, at consumer.Position, end int64,
	yield func(consumer.Record) bool,
) error {
	cursor := tx.Bucket(recordBucket).Cursor()
	key, value := cursor.Seek(keyOf(at))
	for ; at.Offset < end; at.Offset++ {
		if !bytes.Equal(key, keyOf(at)) {
			return damage("record %v is missing", at)
		}
		record, err := decodeRecord(at, unseal(key, value))
		if err != nil || !yield(record) {
			return err
		}
		key, value = cursor.Next()
	}
	return nil
}
