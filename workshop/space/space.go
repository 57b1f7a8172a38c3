// Package space keeps a student's workspaces. Each is a Go module, with a
// record of what the student was given in .workshop/record.json.
package space

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/looptolog/internal/gosrc"
	"example.com/looptolog/internal/home"
	"example.com/looptolog/internal/textfile"
	"example.com/looptolog/workshop/carry"
	"example.com/looptolog/workshop/judge"
)

// RecordFile is the file that makes a folder a workspace.
const RecordFile = ".workshop/record.json"

// savedDir, beside the workspaces, holds the copies of them.
const savedDir = "saved"

// format is the version of the record.
const format = 1

// A Workspace is one exercise's folder. Its exported fields are its record.
type Workspace struct {
	Format    int         `json:"format"`
	ID        string      `json:"id"`
	Hints     int         `json:"hints"`     // how many have been shown
	Passed    string      `json:"passed"`    // the digest of the work that last passed
	Edition   string      `json:"edition"`   // the digest of the book's starter and tests
	Inherited []string    `json:"inherited"` // the solved exercises that it started from
	Fixed     []string    `json:"fixed"`     // files that are the book's, whatever is done to them
	Given     gosrc.Files `json:"given"`     // the student's packages, as handed out
	Origin    gosrc.Files `json:"origin"`    // the same before the exercise changed them

	dir string
}

// Locate returns the folder of workspaces that a folder is in, if any, and the
// name of the workspace, if it is in one. A saved copy does not count as one.
func Locate(here string) (shelf, inside string) {
	if dir := home.Above(here, RecordFile); dir != "" {
		shelf, inside = filepath.Dir(dir), filepath.Base(dir)
	} else if records, _ := fs.Glob(os.DirFS(here), "*/"+RecordFile); len(records) > 0 {
		shelf = here
	}
	if filepath.Base(shelf) == savedDir {
		return filepath.Dir(shelf), ""
	}
	return shelf, inside
}

// Open reads the workspace in a folder. If there is no such folder, the error
// is fs.ErrNotExist.
func Open(dir string) (*Workspace, error) {
	if _, err := os.Stat(dir); err != nil {
		return nil, err
	}
	w := &Workspace{dir: dir}
	file, err := os.Open(filepath.Join(dir, RecordFile))
	if err == nil {
		defer file.Close()
		err = json.NewDecoder(file).Decode(w)
	}
	const remedy = "move the folder aside, start again, and copy your code back"
	switch {
	case w.Format > format:
		return nil, fmt.Errorf("%s has format %d, and this program knows only format %d; use a newer one", dir, w.Format, format)
	case err != nil || w.Format < 1 || w.Hints < 0:
		return nil, fmt.Errorf("%s has no sound %s; %s", dir, RecordFile, remedy)
	case w.ID != filepath.Base(dir):
		return nil, fmt.Errorf("%s is a copy of the workspace of %.80q; %s", dir, w.ID, remedy)
	}
	return w, nil
}

// Dir returns the workspace's folder.
func (w *Workspace) Dir() string { return w.dir }

// Save writes the record, all at once.
func (w *Workspace) Save() error {
	text, err := json.MarshalIndent(w, "", "\t")
	if err != nil {
		return err
	}
	next := fmt.Sprint(RecordFile, ".", os.Getpid())
	if err := judge.Write(w.dir, gosrc.Files{next: text}); err != nil {
		return err
	}
	return os.Rename(filepath.Join(w.dir, next), filepath.Join(w.dir, RecordFile))
}

// walk visits the files that the go command would see, and not, for instance,
// an editor's hidden ones.
func (w *Workspace) walk(visit func(name string) error) error {
	return fs.WalkDir(os.DirFS(w.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		hidden := name != "." && strings.ContainsAny(path.Base(name)[:1], "._")
		switch {
		case err != nil:
			return err
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden || entry.IsDir():
			return nil
		}
		return visit(name)
	})
}

// Work returns the student's code: what is in the packages that were given to
// them, and in any that they have added.
func (w *Workspace) Work() (gosrc.Files, error) {
	work := make(gosrc.Files)
	return work, w.walk(func(name string) error {
		beside := func(other string) bool { return gosrc.IsCode(other) && path.Dir(other) == path.Dir(name) }
		if !gosrc.IsCode(name) || slices.ContainsFunc(w.Fixed, beside) {
			return nil
		}
		text, err := textfile.ReadFile(filepath.Join(w.dir, name))
		work[name] = append([]byte{}, text...) // not nil, even if empty
		return err
	})
}

// Digest returns a fingerprint of some files.
func Digest(files gosrc.Files) string {
	sum := sha256.New()
	for _, name := range files.Paths() {
		fmt.Fprintf(sum, "%q %d %s", name, len(files[name]), files[name])
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// Solved returns the student's change to the book's code, for [carry.Onto], if
// the work is still exactly what passed.
func (w *Workspace) Solved() (change carry.Change, ok bool) {
	work, err := w.Work()
	return carry.Change{Name: w.ID, Before: w.Origin, After: work}, err == nil && Digest(work) == w.Passed
}

// backUp copies the workspace to a new folder, which it returns.
func (w *Workspace) backUp() (string, error) {
	for n := 1; ; n++ {
		saved := filepath.Join(filepath.Dir(w.dir), savedDir, fmt.Sprint(w.ID, ".", n))
		if _, err := os.Stat(saved); errors.Is(err, fs.ErrNotExist) {
			return saved, os.CopyFS(saved, os.DirFS(w.dir))
		} else if err != nil {
			return "", err
		}
	}
}
