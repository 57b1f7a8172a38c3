package journal

import (
	"fmt"
	"hash/crc32"
	"math/bits"
	"os"
	"runtime"

	bolt "go.etcd.io/bbolt"
)

// A reserve is room in the file that appends must leave for commits and
// burials. Only the writer uses it.
type reserve struct {
	file    *os.File
	end     int64 // the disk has given us every byte before this
	largest int   // of the appends since the journal was opened
	cramped bool  // a write has failed, and no append has found room since
}

// The size of a reserve: for each partition and for the dead letters, enough to
// copy a path through the tree, and a leaf of the largest records.
const (
	pathBytes   = 8 * pageSize
	leafRecords = 4
	maxReserve  = 16 << 20
)

// overhead is what a record takes besides its body: an element, a key and a sum.
const overhead = unit + keySize + crc32.Size

// keepRoom sees that a group's appends will leave the reserve free.
func (j *Journal) keepRoom(tx *bolt.Tx, group []*change) error {
	r, adding, largest := &j.reserve, 0, j.reserve.largest
	for _, c := range group {
		if c.kind == appending {
			// A leaf takes whole pages, and may fill little more than half.
			adding += min(2*(overhead+c.size), overhead+c.size+pageSize)
			largest = max(largest, c.size)
		}
	}
	if adding == 0 {
		return nil
	}
	each := int64(pathBytes + leafRecords*largest)
	spare := min(int64(j.partitions+1)*each, maxReserve)
	need := int64(adding) + spare

	// Free pages may be too scattered to hold a leaf, so they count only when
	// they are half of the file.
	free := j.freePages() * pageSize
	r.end = max(r.end, tx.Size())
	if want := tx.Size() + need; r.end < want && free < max(need, tx.Size()/2) {
		ample := (want + spare/2) / pageSize * pageSize // so as to ask seldom
		if err := r.extend(ample); err != nil {
			return j.cannotWrite(err)
		}
	}
	r.largest, r.cramped = largest, false
	return nil
}

// On Windows, bbolt makes its file as long as its mapping, which doubles up to
// a gigabyte and then grows by gigabytes. If it finds no room for that, it is
// left with no mapping at all, and cannot even open the file again.
var longAsMapping = runtime.GOOS == "windows"

// extend claims the file's bytes up to end. It writes zeros, since a file that
// is merely long may take no room.
func (r *reserve) extend(end int64) error {
	if longAsMapping {
		step := min(int64(1)<<bits.Len64(uint64(end)), 1<<30)
		length := (end/step + 1) * step
		info, err := r.file.Stat()
		if err == nil && info.Size() < length {
			err = r.file.Truncate(length)
		}
		if err != nil {
			return err
		}
	}
	if _, err := r.file.WriteAt(make([]byte, end-r.end), r.end); err != nil {
		return err
	}
	r.end = end
	return nil
}

// cannotWrite describes a failure that leaves the journal as it was.
func (j *Journal) cannotWrite(cause error) error {
	j.reserve.cramped = true
	return fmt.Errorf("cannot write to %s: %w", j.path, cause)
}
