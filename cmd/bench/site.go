package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

const (
	smallBook, largeBook = 12, 120

	largeWork  = "Build 120 chapters"
	memoryWork = "Its peak memory"
	smallWork  = "Build 12 chapters"
	growthWork = "Time for 120 over time for 12"
	swellWork  = "Peak memory for 120 over that for 12"
	pageWork   = "A chapter page with its styles and scripts, gzipped"
	saveWork   = "From saving a chapter of this book until `-serve` has its page"
	indexWork  = "The search index of 12 chapters, gzipped"
)

var siteSuite = suite{
	name: "Site",
	rows: []row{
		{work: largeWork, unit: "s", peers: []goal{{"mdBook", 5}, {"Hugo", 5}}},
		{work: memoryWork, unit: "MiB", limit: 200},
		{work: smallWork, unit: "s", peers: []goal{{"mdBook", 4}, {"Hugo", 4}}},
		{work: growthWork, limit: 12},
		{work: swellWork, limit: 12},
		{work: pageWork, unit: "KB", peers: []goal{{"mdBook", 2}}},
		{work: indexWork, unit: "KB", peers: []goal{{"mdBook", 2}}},
		{work: saveWork, unit: "s", limit: 0.15},
	},
	entrants: []entrant{{ours, measureOurSite}, mdBookSite.entrant(), hugoSite.entrant()},
	prepare: func(dir string) error {
		err := build(dir, "site")
		for _, g := range []generator{ourSite, mdBookSite, hugoSite} {
			for _, n := range []int{smallBook, largeBook} {
				err = errors.Join(err, os.CopyFS(g.folder(dir, n), g.layOut(makeChapters(n))))
			}
		}
		return err
	},
}

var (
	ourSite    = generator{ours, ourBook, []string{"../site.exe", "-labs=false", "-root", ".", "-out", "out"}, "chapters/c5/index.html", "assets/search*.js"}
	mdBookSite = generator{"mdBook", mdBook, []string{"mdbook", "build", "--dest-dir", "out"}, "c5.html", "searchindex*.js"}
	hugoSite   = generator{"Hugo", hugoBook, []string{"hugo", "--quiet", "--destination", "out"}, "c5/index.html", "index.json"}
)

// measureOurSite measures our builds, and then our preview.
func measureOurSite(dir string) (readings, error) {
	got, err := ourSite.measure(dir)
	if err == nil {
		got[saveWork], err = measurePreview(dir)
	}
	return got, err
}

// A generator is a program that builds a book in the folder "out".
type generator struct {
	name        string
	layOut      layout
	command     []string
	page, index string // patterns for a chapter's page and the search index
}

// entrant enters the generator in the suite.
func (g generator) entrant() entrant { return entrant{g.name, g.measure} }

// folder returns where the generator's book of n chapters is.
func (g generator) folder(dir string, n int) string { return filepath.Join(dir, fmt.Sprint(g.name, n)) }

// measure builds both books, each from nothing.
func (g generator) measure(dir string) (readings, error) {
	got := make(readings)
	var peaks []float64
	for _, book := range []struct {
		work     string
		chapters int
	}{{smallWork, smallBook}, {largeWork, largeBook}} {
		cmd := exec.Command(g.command[0], g.command[1:]...)
		cmd.Dir = g.folder(dir, book.chapters)
		if err := os.RemoveAll(filepath.Join(cmd.Dir, "out")); err != nil {
			return nil, err
		}
		began := time.Now()
		if _, err := output(cmd); err != nil {
			return nil, err
		}
		got[book.work] = time.Since(began).Seconds()
		if peak, ok := peakMemory(cmd.ProcessState); ok {
			peaks = append(peaks, float64(peak)/(1<<20))
		}
	}
	got[growthWork] = got[largeWork] / got[smallWork]
	if peaks != nil {
		got[memoryWork], got[swellWork] = peaks[1], peaks[1]/peaks[0]
	}

	out := filepath.Join(g.folder(dir, smallBook), "out")
	needed, err := withAssets(filepath.Join(out, g.page))
	if err != nil {
		return nil, err
	}
	if got[pageWork], err = gzippedKB(needed); err != nil {
		return nil, err
	}
	index, _ := filepath.Glob(filepath.Join(out, g.index)) // the pattern is well formed
	got[indexWork], err = gzippedKB(index)
	return got, err
}

var assetTag = regexp.MustCompile(`<(?:script[^>]* src|link rel="stylesheet"[^>]* href)="([^":]+)"`)

// withAssets returns a page, and the stylesheets and scripts that it names.
func withAssets(page string) ([]string, error) {
	html, err := os.ReadFile(page)
	files := []string{page}
	for _, m := range assetTag.FindAllStringSubmatch(string(html), -1) {
		files = append(files, filepath.Join(filepath.Dir(page), strings.TrimPrefix(m[1], "./")))
	}
	return files, err
}

// gzippedKB returns the total size of some files, each compressed alone.
func gzippedKB(files []string) (float64, error) {
	if len(files) == 0 {
		return 0, os.ErrNotExist
	}
	var packed bytes.Buffer
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			return 0, err
		}
		w := gzip.NewWriter(&packed) // which cannot fail, on a buffer
		w.Write(data)
		w.Close()
	}
	return float64(packed.Len()) / 1000, nil
}
