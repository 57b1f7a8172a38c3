package exercise

import (
	"io/fs"
	"path"
	"strings"
	"sync"

	"example.com/looptolog/internal/gosrc"
)

// A folder gives the Go files of one folder, which it reads the first time.
type folder = func() (gosrc.Files, error)

// Code returns the book's Go files in a folder, tests included. Every answer to
// every exercise of a chapter starts from them, so they are read once, and are
// shared: change only a copy.
func (e *Exercise) Code(dir string) (gosrc.Files, error) {
	read, _ := e.book.folders.LoadOrStore(dir, sync.OnceValues(func() (gosrc.Files, error) { return readCode(e.book.FS, dir) }))
	return read.(folder)()
}

// readCode is [Exercise.Code] for a folder that is new.
func readCode(book fs.FS, dir string) (gosrc.Files, error) {
	names, _ := fs.Glob(book, dir+"/*.go") // a bad pattern is no folder of the book
	files := make(gosrc.Files)
	for _, name := range names {
		if strings.HasPrefix(path.Base(name), ".") {
			continue
		}
		text, err := readText(book, name)
		if err != nil {
			return nil, err
		}
		files[name] = text
	}
	return files, nil
}
