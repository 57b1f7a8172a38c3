//go:build !linux

package journal

import bolt "go.etcd.io/bbolt"

// shed leaves it to the system to take back the file's pages when it needs them.
func shed(*bolt.Tx) {}
