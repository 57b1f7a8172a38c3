package pool

import "sync"

// LockPatiently takes a lock. If that is held, it keeps away for a few
// microseconds and tries again, several times, before it will sleep for it.
func LockPatiently(mu *sync.Mutex) {
	for range 16 {
		if mu.TryLock() {
			return
		}
		for range 10_000 { // touches no memory, so the holder runs on
		}
	}
	mu.Lock()
}
