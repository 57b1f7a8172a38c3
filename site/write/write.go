// Package write is the last stage of a build. It brings a folder up to date
// with a site, and harms nothing else that is in the folder.
package write

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"example.com/looptolog/site/internal/parallel"
)

// Site makes dir hold files. It deletes those of an earlier site that are no
// longer wanted. If a file that it did not write is in the way, or the new
// files do not fit on the disk, it fails having changed nothing.
func Site(dir string, files map[string][]byte) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	old, err := readManifest(root)
	if err != nil {
		return err
	}
	f := folder{root, old}
	if err := f.dropRespelt(files); err != nil {
		return err
	}
	next, changed, err := f.plan(files)
	if err != nil {
		return err
	}
	if len(changed) == 0 && maps.Equal(old, next) {
		return nil
	}
	return f.update(files, changed, next)
}

// A folder is where a site is written.
type folder struct {
	*os.Root
	old manifest
}

// look returns the record of what is at a path now. It is the zero record if
// nothing is, and has no sum if the thing is not an ordinary file.
func (f folder) look(name string) (record, error) {
	info, err := f.Lstat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return record{}, nil
	case err != nil || !info.Mode().IsRegular():
		return record{name: name}, err
	}
	data, err := f.ReadFile(name)
	return recordOf(name, data), err
}

// dropRespelt deletes the old files whose names have changed only in case, on a
// disk that ignores case. There each would seem both in the way and stale.
func (f folder) dropRespelt(files map[string][]byte) error {
	wanted := make(map[string]string)
	for name := range files {
		wanted[strings.ToLower(name)] = name
	}
	for r := range f.old {
		name := wanted[strings.ToLower(r.name)]
		if _, kept := files[r.name]; kept || name == "" {
			continue
		}
		if have, _ := f.look(name); have.sum == r.sum && f.same(r.name, name) {
			if err := f.Remove(r.name); err != nil {
				return err
			}
			delete(f.old, r)
		}
	}
	return nil
}

// same reports whether two names lead to one file.
func (f folder) same(a, b string) bool {
	x, _ := f.Lstat(a)
	y, _ := f.Lstat(b)
	return os.SameFile(x, y)
}

// plan returns the manifest that the folder will have, and the files that have
// to be written.
func (f folder) plan(files map[string][]byte) (next manifest, changed []string, err error) {
	type state struct {
		have, want record
		err        error
	}
	var inTheWay []string
	next = make(manifest)
	for _, s := range parallel.Map(largestFirst(files), func(name string) state {
		have, err := f.look(name)
		return state{have, recordOf(name, files[name]), err}
	}) {
		ours := s.have == record{} || f.old[s.have]
		switch {
		case s.err != nil:
			return nil, nil, s.err
		case ours:
			if next[s.want] = true; s.have != s.want {
				changed = append(changed, s.want.name)
			}
		case s.have != s.want:
			inTheWay = append(inTheWay, s.want.name)
		default:
			// Someone else's, and already right: a picture that the book
			// links to, say, when the site is written into the book.
		}
	}
	if len(inTheWay) > 0 {
		slices.Sort(inTheWay)
		return nil, nil, fmt.Errorf("these files were not written by this program, or have been changed since; move them, or choose another folder:\n\t%s",
			strings.Join(inTheWay, "\n\t"))
	}
	return next, changed, nil
}

// largestFirst returns the files' names in the order that keeps every core busy
// to the end.
func largestFirst(files map[string][]byte) []string {
	return slices.SortedFunc(maps.Keys(files), func(a, b string) int {
		return cmp.Or(len(files[b])-len(files[a]), strings.Compare(a, b))
	})
}

// update writes all the new files aside before it moves any into place.
func (f folder) update(files map[string][]byte, changed []string, next manifest) error {
	stage := ".site-stage-" + rand.Text()
	if err := f.Mkdir(stage, 0o777); err != nil {
		return err
	}
	defer f.RemoveAll(stage)

	// Until the end the manifest vouches for old and new files alike, so that
	// a build that is killed half way leaves none that the next cannot claim.
	both := maps.Clone(f.old)
	maps.Copy(both, next)
	type move struct {
		from, to string
		data     []byte
	}
	var moves []move
	dirs := make(map[string]bool)
	for i, name := range changed {
		moves = append(moves, move{path.Join(stage, strconv.Itoa(i)), name, files[name]})
		dirs[path.Dir(name)] = true
	}
	first := move{path.Join(stage, "both"), ManifestName, both.bytes()}
	last := move{path.Join(stage, "next"), ManifestName, next.bytes()}

	if err := parallel.Try(append(moves, first, last), func(m move) error { return f.WriteFile(m.from, m.data, 0o666) }); err != nil {
		return err
	}
	if err := parallel.Try(slices.Collect(maps.Keys(dirs)), func(dir string) error { return f.MkdirAll(dir, 0o777) }); err != nil {
		return err
	}
	if err := f.Rename(first.from, first.to); err != nil {
		return err
	}
	if err := parallel.Try(moves, func(m move) error { return f.Rename(m.from, m.to) }); err != nil {
		return err
	}
	if err := f.sweep(files); err != nil {
		return err
	}
	return f.Rename(last.from, last.to)
}

// sweep deletes the files of the old site that the new one lacks, and the
// folders that this leaves empty.
func (f folder) sweep(files map[string][]byte) error {
	for stale := range f.old {
		if _, wanted := files[stale.name]; wanted {
			continue
		}
		if have, err := f.look(stale.name); err != nil || have != stale {
			continue // gone, or no longer ours
		}
		if err := f.Remove(stale.name); err != nil {
			return err
		}
		for dir := path.Dir(stale.name); dir != "." && f.removeEmpty(dir); {
			dir = path.Dir(dir)
		}
	}
	return nil
}

// removeEmpty removes a folder if it is empty, and is not a link to one.
func (f folder) removeEmpty(dir string) bool {
	info, err := f.Lstat(dir)
	return err == nil && info.IsDir() && f.Remove(dir) == nil
}
