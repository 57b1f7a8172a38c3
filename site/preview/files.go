package preview

import (
	"context"
	"crypto/sha256"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"example.com/looptolog/internal/watch"
	"example.com/looptolog/site/route"
)

const (
	pollEvery = 30 * time.Millisecond

	// Most names are not prose, and to spare an idle machine they are looked
	// at in one poll of codeEvery, or while a save is going on.
	codeEvery = 5

	// Some drives keep coarse times, or none for folders. So each poll also
	// reads one name in rereadEvery afresh, unless it is a large file.
	rereadEvery = 100
	maxReread   = 1 << 20
)

// watched is a book that remembers each name that a build asks it for, found or
// not. Only those are watched, so what else lies about does not matter: swap
// files, the written site, a student's workspace.
type watched struct {
	book fs.FS
	root string // "" for the built-in book, which cannot change

	mu      sync.Mutex
	entries []*entry
	known   map[string]bool
	polls   int
	changes int
	changed map[string]bool
}

// An entry is how a name last looked.
type entry struct {
	name string
	stamp
	sum [sha256.Size]byte
}

// A stamp is what can be learned of a name without reading it. That of a
// missing one is zero.
type stamp struct {
	exists     bool
	mode       fs.FileMode
	size, time int64
}

// newWatched returns a book in which nothing is watched yet.
func newWatched(book fs.FS, root string) *watched {
	return &watched{book: book, root: root, known: make(map[string]bool), changed: make(map[string]bool)}
}

// Open opens a file or folder, and watches it from now on.
func (w *watched) Open(name string) (fs.File, error) {
	w.remember(name)
	return w.book.Open(name)
}

// Stat describes a file or folder, and watches it from now on.
func (w *watched) Stat(name string) (fs.FileInfo, error) {
	w.remember(name)
	return fs.Stat(w.book, name)
}

// remember takes the first look at a name. It comes before the build's own, so
// that no save can fall between the two unseen.
func (w *watched) remember(name string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.root != "" && !w.known[name] && fs.ValidPath(name) {
		e := &entry{name: name}
		w.refresh(e, true)
		w.known[name], w.entries = true, append(w.entries, e)
	}
}

// refresh looks at a name again, and reports whether it has changed.
func (w *watched) refresh(e *entry, reread bool) bool {
	was := *e
	e.stamp = stamp{}
	// The book's own Stat opens each folder on the way, which is slow.
	if info, err := os.Stat(filepath.Join(w.root, e.name)); err == nil {
		e.stamp = stamp{true, info.Mode(), info.Size(), info.ModTime().UnixNano()}
	}
	if reread || e.stamp != was.stamp {
		e.sum = sha256.Sum256(w.contents(e))
	}
	if e.mode.IsDir() { // whose time moves with every swap file
		return e.sum != was.sum || e.mode != was.mode
	}
	return *e != was
}

// contents returns a file's bytes, or those names in a folder that a build
// finds by listing it. An error is for the build to report.
func (w *watched) contents(e *entry) (data []byte) {
	switch {
	case e.mode.IsDir():
		entries, _ := fs.ReadDir(w.book, e.name)
		for _, entry := range entries {
			name := entry.Name()
			listed := entry.IsDir() || slices.Contains([]string{".go", ".txt", ".diff", ".trace"}, path.Ext(name))
			if listed && !strings.HasPrefix(name, ".") {
				data = append(data, name+"/"...)
			}
		}
	case e.exists && e.mode.IsRegular() && e.size <= maxReread:
		data, _ = fs.ReadFile(w.book, e.name)
	}
	return data
}

// poll looks for changes, and returns how many it has seen since the last save
// was reported.
func (w *watched) poll() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.polls++
	for i, e := range w.entries {
		turn := i + w.polls
		due := w.changes > 0 || turn%codeEvery == 0 || route.IsProse(e.name)
		if due && w.refresh(e, turn%rereadEvery == 0) {
			w.changes++
			w.changed[e.name] = true
		}
	}
	return w.changes
}

// await returns the names that the next save changes, or nil if ctx ends first.
func (w *watched) await(ctx context.Context) []string {
	if !watch.Await(ctx, pollEvery, 0, w.poll) {
		return nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	names := slices.Sorted(maps.Keys(w.changed))
	clear(w.changed)
	w.changes = 0
	return names
}
