package journal

import (
	"syscall"

	bolt "go.etcd.io/bbolt"
)

// shed takes the file's pages out of the process. They stay in the page cache,
// and come back when they are touched. The transaction holds the mapping still.
func shed(tx *bolt.Tx) {
	syscall.Syscall(syscall.SYS_MADVISE, tx.DB().Info().Data, uintptr(tx.Size()), syscall.MADV_DONTNEED)
}
