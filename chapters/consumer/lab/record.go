package lab

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/looptolog/chapters/consumer"
	"example.com/looptolog/chapters/reactor"
	"example.com/looptolog/internal/scenario"
)

const (
	mostEvents = 5000 // in a trace, with all details but the view's
	mostCells  = 32   // offsets drawn of each partition
)

// A recorder writes the trace.
type recorder struct {
	loop   *reactor.Loop
	trace  scenario.Trace
	events int                          // in the trace, less those of the view
	labels map[consumer.Position]string // the keys of the records that are drawn
	rows   [][]scenario.Cell            // as each partition was last drawn
	bars   map[string]bool              // the lanes that are in some state
}

// newRecorder begins a trace with the legend of its cells.
func newRecorder(loop *reactor.Loop, partitions int) recorder {
	r := recorder{loop: loop, labels: map[consumer.Position]string{}, rows: make([][]scenario.Cell, partitions), bars: map[string]bool{}}
	r.detail("key", "1", "running")
	r.detail("key", "3", "finished")
	r.detail("key", "2", "committed")
	return r
}

// full reports whether the trace has ended for want of room.
func (r *recorder) full() bool { return r.events > mostEvents }

// add records an event, or in its place the limit.
func (r *recorder) add(detail bool, words []string) {
	if r.events == mostEvents {
		detail, words = false, []string{"limit"}
	}
	r.write(detail, words)
	r.events++
}

// write adds to the trace, unless that has ended.
func (r *recorder) write(detail bool, words []string) {
	if !r.full() {
		r.trace = append(r.trace, scenario.Event{At: r.loop.Now().Milliseconds(), Detail: detail, Words: words})
	}
}

// plain records an event that is always printed.
func (r *recorder) plain(words ...string) { r.add(false, words) }

// detail records an event that is printed on request.
func (r *recorder) detail(words ...string) { r.add(true, words) }

// observe records what the machine tells, and returns the timeline's lane for
// it, if it has one.
func (r *recorder) observe(e consumer.Event) (lane string) {
	kind := string(e.Kind)
	switch {
	case e.Kind == consumer.Trouble:
		r.plain(append([]string{kind}, strings.Fields(e.Err.Error())...)...)
	case e.Kind == consumer.Fetched:
		r.detail(kind, e.Key, e.Position.String())
	case e.Key != "":
		r.plain(kind, e.Key, e.Position.String())
		return e.Key
	default:
		r.plain(kind, rowName(int(e.Partition)), strconv.FormatInt(e.Offset, 10))
		return rowName(int(e.Partition))
	}
	return ""
}

// states gives the state that a lane is in after an event, if that changes it.
var states = map[consumer.Kind]string{
	consumer.Started: "running", consumer.Failed: "waiting", consumer.Paused: "paused", consumer.Revoked: "leaving",
	consumer.Handled: "", consumer.Buried: "", consumer.Ignored: "", consumer.Resumed: "", consumer.Released: "", consumer.Lost: "",
}

// bar records a lane's state, for a timeline.
func (r *recorder) bar(lane string, after consumer.Kind) {
	if state, changes := states[after]; state != "" {
		r.bars[lane] = true
		r.detail("state", lane, state)
	} else if changes && r.bars[lane] {
		delete(r.bars, lane)
		r.detail("state", lane)
	}
}

// endBars ends every lane's state.
func (r *recorder) endBars() {
	for _, lane := range slices.Sorted(maps.Keys(r.bars)) {
		r.bar(lane, consumer.Lost)
	}
}

// rowName returns what traces call a partition.
func rowName(id int) string { return "p" + strconv.Itoa(id) }

// label names a record's cell, if it is near enough the start to be drawn.
func (r *recorder) label(at consumer.Position, key string) {
	if at.Offset < mostCells {
		r.labels[at] = key
	}
}

// drawRow records a partition's row of cells for a figure, if it has changed.
func (r *recorder) drawRow(id int, cells []scenario.Cell) {
	if slices.Equal(cells, r.rows[id]) {
		return
	}
	r.rows[id] = cells
	words := []string{"cells", rowName(id)}
	for _, c := range cells {
		if c.Text != "" {
			c.Text = c.Label + ":" + c.Text
		}
		words = append(words, scenario.Cell{Text: c.Text, Tone: c.Tone}.String())
	}
	r.detail(words...)
}
