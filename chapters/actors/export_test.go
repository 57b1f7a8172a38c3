package actors

// SeekSession makes the next session the one after s, to reach the wrap.
func (sys *System) SeekSession(s Session) {
	sys.mu.Lock()
	defer sys.mu.Unlock()
	sys.session = s
}

// Naps returns how often the monitor has woken since its last check.
func (sys *System) Naps() int {
	_, naps := sys.config.Monitor.Sights()
	return naps
}
