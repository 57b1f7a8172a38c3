package journal

// bbolt reads its file through a mapping, and each page that it has touched
// counts as the process's memory from then on. This file keeps that count from
// growing with the backlog.

import bolt "go.etcd.io/bbolt"

const (
	smallTree = 4 << 20  // bytes that may as well be mapped
	longList  = 32 << 10 // free pages, each of which takes 8 bytes to list
	shedEvery = 8        // transactions
)

// tend is called as each of the writer's transactions begins.
func (j *Journal) tend(tx *bolt.Tx) error {
	// Only in a file that nobody else has changed is tx.Size within the mapping.
	if id := tx.ID(); id != j.attempt && id != j.attempt+1 {
		return j.stop(damage("something else has written to it"))
	}
	if j.attempt = tx.ID(); j.attempt%shedEvery == 0 && tx.Size() > smallTree {
		shed(tx)
	}
	// With no stored list of free pages, bbolt goes over the whole tree to make
	// one: on opening, and after a failed write. But each transaction writes the
	// list afresh, so we store it only when that is worth its time and its room.
	j.db.NoFreelistSync = j.small(tx) || j.freePages() > longList || j.reserve.cramped
	return nil
}

// small reports whether little of the file is in use.
func (j *Journal) small(tx *bolt.Tx) bool {
	return tx.Size()-j.freePages()*pageSize <= smallTree
}

// freePages returns how many of the file's pages hold nothing.
func (j *Journal) freePages() int64 {
	stats := j.db.Stats()
	return int64(stats.FreePageN + stats.PendingPageN)
}

// storeFreeList stores the list, however long, for the next Open. That can do
// without it, so a failure is no matter.
func (j *Journal) storeFreeList() {
	j.within(true, func(tx *bolt.Tx) error {
		if j.small(tx) {
			return nil
		}
		j.db.NoFreelistSync = false
		return tx.Commit()
	})
}
