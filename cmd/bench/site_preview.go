package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"example.com/looptolog"
)

// measurePreview saves a chapter of this book under -serve, several times, and
// takes the median wait for its page to have the new words.
func measurePreview(dir string) (seconds float64, err error) {
	root := filepath.Join(dir, "preview")
	defer os.RemoveAll(root)
	if err := os.CopyFS(root, looptolog.Book); err != nil {
		return 0, err
	}
	preview, err := serve(program(dir, "site"), "-labs=false", "-root", root, "-serve")
	if err != nil {
		return 0, err
	}
	defer preview.kill()
	awaitWords := func(words string) error { return preview.await("/chapters/pool/", words, 3*time.Millisecond) }

	const prose = "chapters/pool/README.md"
	text, err := looptolog.Book.ReadFile(prose)
	if err := errors.Join(err, awaitWords("")); err != nil {
		return 0, err
	}
	var waits []float64
	for i := range 9 {
		words := fmt.Sprintf("This is save %d.", i)
		time.Sleep(time.Duration(200+7*i) * time.Millisecond) // to fall anywhere between two polls
		began := time.Now()
		if err := errors.Join(os.WriteFile(filepath.Join(root, prose), fmt.Appendf(nil, "%s\n%s\n", text, words), 0o666), awaitWords(words)); err != nil {
			return 0, err
		}
		waits = append(waits, time.Since(began).Seconds())
	}
	slices.Sort(waits)
	return waits[len(waits)/2], nil
}
