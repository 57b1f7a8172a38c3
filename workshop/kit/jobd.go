package kit

import (
	"archive/zip"
	"bytes"
	"context"
	"io/fs"
	"strings"

	"golang.org/x/mod/modfile"

	"example.com/looptolog/internal/gosrc"
)

// zippedBook stands in for book.go, which would embed the student's code. The
// pages that jobd serves cannot be built from that, as the prose names the book's.
const zippedBook = `package looptolog

import (
	"archive/zip"
	_ "embed"
	"strings"
)

//go:embed book.zip
var zipped string

var Book, _ = zip.NewReader(strings.NewReader(zipped), int64(len(zipped)))
`

// Server returns the source from which jobd is built. Whatever is then done to
// its code, that jobd serves the book as it was.
func Server(book fs.FS) (gosrc.Files, error) {
	files, err := Source(book)
	if err != nil {
		return nil, err
	}
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	for _, name := range files.Paths() {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: name})
		if err == nil {
			_, err = w.Write(files[name])
		}
		if err != nil {
			return nil, err
		}
	}
	err = archive.Close()
	return files.With(gosrc.Files{"book.go": []byte(zippedBook), "book.zip": zipped.Bytes()}), err
}

// Build compiles jobd, and returns the folders of the book that went into it.
func Build(ctx context.Context, files gosrc.Files, binary string) (dirs []string, err error) {
	scratch, err := NewScratch(files)
	if err != nil {
		return nil, err
	}
	defer scratch.Close()
	if _, err := scratch.Go(ctx, "build", "-o", binary, "./cmd/jobd"); err != nil {
		return nil, err
	}
	packages, err := scratch.Go(ctx, "list", "-deps", "./cmd/jobd")
	prefix := modfile.ModulePath(files["go.mod"]) + "/"
	for name := range strings.FieldsSeq(packages) {
		if dir, ok := strings.CutPrefix(name, prefix); ok {
			dirs = append(dirs, dir)
		}
	}
	return dirs, err
}
