// Package textfile reads text as editors really save it.
package textfile

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/looptolog/internal/diag"
)

// MaxSize is the size in bytes of the largest text file that is read.
const MaxSize = 1 << 20

// ReadFile is [Read] for the file at a path.
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return Read(path, file)
}

// Read returns the text in r as UTF-8 with no byte order mark, and with every
// line ended by "\n". It takes UTF-8, and UTF-16 that has its mark. The name
// is for error messages.
func Read(name string, r io.Reader) ([]byte, error) {
	raw, err := io.ReadAll(io.LimitReader(r, MaxSize+1))
	if err != nil {
		return nil, err
	}
	if len(raw) > MaxSize {
		return nil, fmt.Errorf("%s is larger than %d MiB, the limit for a text file; divide it", name, MaxSize>>20)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if bytes.IndexByte(text, '\r') >= 0 {
		text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	if len(text) > 0 && text[len(text)-1] != '\n' {
		text = append(text, '\n')
	}
	at := diag.Pos{File: name}
	for line := range bytes.Lines(text) {
		at.Line++
		if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return nil, diag.Errorf(at, "this is not UTF-8 text; save the file as UTF-8")
		}
	}
	return text, nil
}
