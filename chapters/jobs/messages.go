package jobs

import (
	"io"
	"time"
)

// A messageFile stands between the logger and where it writes. A logger drops
// its writer's errors, so on a full disk the messages would stop unnoticed. It
// makes one write at a time.
type messageFile struct {
	io.Writer
	health *health // nil until there is a server
	torn   bool    // the file ends in the middle of a line
}

// Write implements io.Writer. It tells health, and cannot tell the logger.
func (m *messageFile) Write(line []byte) (int, error) {
	if m.torn {
		n, _ := io.WriteString(m.Writer, "\n")
		m.torn = n == 0
	}
	n, err := m.Writer.Write(line)
	if n > 0 {
		m.torn = n < len(line)
	}
	if m.health != nil {
		m.health.note("writing messages", err, time.Minute)
	}
	return n, err
}
