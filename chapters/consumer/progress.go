package consumer

import (
	"cmp"
	"maps"
	"slices"
)

// A Stage is how far a record has got with one consumer.
type Stage uint8

const (
	Elsewhere Stage = iota // not this consumer's business, or no longer
	Waiting                // to be fetched, for its turn, or for a retry
	Running                // with the handler
	Burying                // out of attempts, but not yet a dead letter
	Finished               // handled or buried, though perhaps not committed
)

// String returns the stage's name in lower case.
func (s Stage) String() string {
	return [...]string{"elsewhere", "waiting", "running", "burying", "finished"}[s]
}

// Stage says where the record at a position stands, supposing that there is
// one. To tell the dead from the handled, ask the log afterwards.
func (m *Machine) Stage(at Position) Stage {
	p := m.partitions[at.Partition]
	if p == nil {
		return Elsewhere
	}
	return p.stage(at.Offset)
}

// A Range is the offsets from From up to, but not including, To.
type Range struct{ From, To int64 }

// Progress describes one of a consumer's partitions.
type Progress struct {
	Partition int32
	Committed int64   // what the log is known to have stored
	Mark      int64   // what could be committed now
	Finished  []Range // beyond Mark: what a crash would waste
	Held      Size    // the unfinished records in memory
	Running   int
	Paused    bool
}

// Progress describes the partitions that the consumer has, in order.
func (m *Machine) Progress() []Progress {
	var all []Progress
	for _, p := range m.owned() {
		all = append(all, Progress{p.id, p.committed, p.mark(), p.finishedRanges(), p.held, p.running, p.paused})
	}
	return all
}

// finishedRanges returns the spaces that follow unfinished records.
func (w *window) finishedRanges() (ranges []Range) {
	for i, t := range w.tasks {
		space := Range{t.Offset + 1, w.next}
		if i+1 < len(w.tasks) {
			space.To = w.tasks[i+1].Offset
		}
		if space.From < space.To {
			ranges = append(ranges, space)
		}
	}
	return ranges
}

// owned returns the partitions in order, so that a run can be repeated.
func (m *Machine) owned() []*partition {
	return slices.SortedFunc(maps.Values(m.partitions), func(p, q *partition) int { return cmp.Compare(p.id, q.id) })
}
