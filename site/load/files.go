package load

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"example.com/looptolog/internal/textfile"
	"example.com/looptolog/site/internal/missing"
)

// maxAttachment is the size in bytes of the largest file that is copied into
// the site, such as a picture.
const maxAttachment = 32 << 20

// Locate returns the book's path for a name that is written in the file from.
func Locate(from, name string) (string, error) {
	located := path.Join(path.Dir(from), name)
	switch {
	case strings.Contains(name, `\`):
		return "", fmt.Errorf(`the path %s has a backslash; write "/" on every system`, name)
	case path.IsAbs(name):
		return "", fmt.Errorf("the path %s is absolute; write it relative to this file", name)
	case !fs.ValidPath(located):
		return "", fmt.Errorf("the path %s leads outside the book", name)
	}
	return located, nil
}

// ReadText reads a text file of the book.
func (b *Book) ReadText(name string) (*textfile.File, error) {
	if _, err := b.size(name); err != nil {
		return nil, err
	}
	f, err := b.fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	text, err := textfile.Read(name, f)
	if err != nil {
		return nil, err
	}
	return textfile.NewFile(name, text), nil
}

// ReadAttachment reads a file of the book, byte for byte.
func (b *Book) ReadAttachment(name string) ([]byte, error) {
	size, err := b.size(name)
	if err != nil {
		return nil, err
	}
	if size > maxAttachment {
		return nil, fmt.Errorf("%s is larger than %d MiB, the limit for a linked file; shrink it, or link to it elsewhere", name, maxAttachment>>20)
	}
	return fs.ReadFile(b.fsys, name)
}

// size returns the size of an ordinary file. Opening any other sort might
// never return.
func (b *Book) size(name string) (int64, error) {
	info, err := fs.Stat(b.fsys, name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return 0, b.notFound(name)
	case err != nil:
		return 0, fmt.Errorf("cannot read %s: %w", name, errors.Unwrap(err))
	case !info.Mode().IsRegular():
		return 0, fmt.Errorf("%s is a folder or a device, not an ordinary file", name)
	}
	return info.Size(), nil
}

// notFound returns the error for a missing file. Its near matches are the
// neighbours of the first part of the path that is missing.
func (b *Book) notFound(name string) error {
	part := name
	for path.Dir(part) != "." && !b.exists(path.Dir(part)) {
		part = path.Dir(part)
	}
	neighbours := func(yield func(string) bool) {
		entries, _ := fs.ReadDir(b.fsys, path.Dir(part)) // a hint can be done without
		for _, entry := range entries {
			if !yield(entry.Name()) {
				return
			}
		}
	}
	return missing.Errorf(path.Base(part), neighbours, "there is no file %s", name)
}

// IsDir reports whether the book has a folder of that name.
func (b *Book) IsDir(name string) bool {
	info, err := fs.Stat(b.fsys, name)
	return err == nil && info.IsDir()
}

// exists reports whether the book has a file or folder of that name.
func (b *Book) exists(name string) bool {
	_, err := fs.Stat(b.fsys, name)
	return err == nil
}
