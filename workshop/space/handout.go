package space

import (
	_ "embed"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"example.com/looptolog/internal/exercise"
	"example.com/looptolog/internal/gosrc"
	"example.com/looptolog/workshop/carry"
	"example.com/looptolog/workshop/judge"
)

// TaskFile is where a workspace has the task.
const TaskFile = "TASK.md"

// relay makes "go run ./cmd/workshop" work in a workspace as it does in the book.
//
//go:embed relay/main.go
var relay []byte

// A Handout is a workspace as today's book would make it.
type Handout struct {
	record Workspace
	fixed  gosrc.Files
}

// Prepare makes an exercise's handout. It starts from those of the earlier
// answers that are in the same packages and leave the exercise's own functions
// alone. A fix exercise takes none, as they might hide its bug.
func Prepare(book fs.FS, e *exercise.Exercise, earlier []carry.Change) (*Handout, error) {
	starter, err := e.Starter()
	if err != nil {
		return nil, err
	}
	module, err := judge.Assemble(book, e, starter)
	if err != nil {
		return nil, err
	}
	dirs := make(map[string]bool)
	for _, n := range e.Edit {
		dirs[n.Dir] = true
	}
	for name := range starter.Only(gosrc.IsCode) {
		dirs[path.Dir(name)] = true
	}
	theirs := func(name string) bool { return gosrc.IsCode(name) && dirs[path.Dir(name)] }
	h := &Handout{fixed: module.Files.Only(func(name string) bool { return !theirs(name) })}
	h.fixed[TaskFile] = fmt.Appendf(nil, "# %s\n\n%s\n", e.Title, e.Task.Text)
	h.fixed["cmd/workshop/main.go"] = relay
	w := &h.record
	*w = Workspace{Format: format, ID: e.ID, Fixed: h.fixed.Paths(), Given: module.Files.Only(theirs)}
	w.Edition = Digest(h.fixed.With(w.Given))
	for dir := range dirs {
		code, err := e.Code(dir)
		if err != nil {
			return nil, err
		}
		w.Origin = w.Origin.With(code.Only(gosrc.IsCode))
	}
	for _, change := range earlier {
		if e.Kind == exercise.Fix || len(change.After.Only(theirs)) != len(change.After) {
			continue
		}
		given, clashes := carry.Onto(w.Given, change)
		origin, more := carry.Onto(w.Origin, change)
		if len(clashes)+len(more) == 0 && !slices.ContainsFunc(e.Edit, func(n exercise.Name) bool { return differs(n, w.Given, given) }) {
			w.Given, w.Origin, w.Inherited = given, origin, append(w.Inherited, change.Name)
		}
	}
	return h, nil
}

// differs reports whether a declaration is not the same in two copies of code.
func differs(n exercise.Name, a, b gosrc.Files) bool {
	x, errA := a.Find(n.Dir, n.Name)
	y, errB := b.Find(n.Dir, n.Name)
	return (errA == nil) != (errB == nil) || errA == nil && x.Text() != y.Text()
}

// Create makes a workspace in a new folder. An interruption leaves no half of one.
func (h *Handout) Create(dir string) (*Workspace, error) {
	parent := filepath.Dir(dir)
	w := &Workspace{dir: filepath.Join(parent, fmt.Sprint(".new-", os.Getpid()))}
	defer os.RemoveAll(w.dir)
	if err := h.fill(w, h.record.Given); err != nil {
		return nil, err
	}
	if err := os.Rename(w.dir, dir); err != nil {
		return nil, err
	}
	return Open(dir)
}

// fill writes the handout into a workspace, with some code as the student's.
func (h *Handout) fill(w *Workspace, work gosrc.Files) error {
	dir, hints := w.dir, w.Hints
	*w = h.record
	w.dir, w.Hints = dir, hints
	if err := judge.Write(dir, h.fixed.With(work)); err != nil {
		return err
	}
	return w.Save()
}

// replace saves a copy of a workspace, removes some of its files, and fills it
// again. The folders stay, since a shell or an editor may be standing in one.
func (h *Handout) replace(w *Workspace, work gosrc.Files, remove func(name string) bool) (saved string, err error) {
	if saved, err = w.backUp(); err != nil {
		return "", err
	}
	err = w.walk(func(name string) error {
		if !remove(name) {
			return nil
		}
		return os.Remove(filepath.Join(w.dir, name))
	})
	if err != nil {
		return saved, err
	}
	return saved, h.fill(w, work)
}

// Reset starts a workspace again, and returns where it saved a copy.
func (h *Handout) Reset(w *Workspace) (saved string, err error) {
	return h.replace(w, h.record.Given, func(string) bool { return true })
}

// Update moves the student's work onto today's book, and returns where it saved
// a copy. If the book has not changed it does nothing. If the work clashes with
// the book's changes it returns the clash, and also does nothing.
func (h *Handout) Update(w *Workspace) (saved string, clashes []carry.Clash, err error) {
	if w.Edition == h.record.Edition {
		return "", nil, nil
	}
	work, err := w.Work()
	if err != nil {
		return "", nil, err
	}
	moved, clashes := carry.Onto(h.record.Given, carry.Change{Name: "your work", Before: w.Given, After: work})
	if len(clashes) > 0 {
		return "", clashes, nil
	}
	saved, err = h.replace(w, moved, func(name string) bool { return work[name] != nil || slices.Contains(w.Fixed, name) })
	return saved, nil, err
}
