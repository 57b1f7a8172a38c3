package labs

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/looptolog/internal/home"
	"example.com/looptolog/site/internal/parallel"
	"example.com/looptolog/site/source"
)

var (
	// With these the bytes depend on the code and the release of Go, and on
	// no folder's name or personal setting.
	buildFlags  = []string{"-trimpath", "-ldflags=-s -w -buildid="}
	environment = []string{"GOOS=js", "GOARCH=wasm", "GOWASM=", "CGO_ENABLED=0", "GOWORK=off", "GO111MODULE=on", "GOFLAGS=-buildvcs=false"}

	embedLine = regexp.MustCompile(`(?m)^//go:embed (.*)`)
)

// A Compiler compiles the labs of one book. Each chapter gets a program of its
// own, so that a reader loads no other's. It remembers them, so that using it
// again runs nothing unless a lab's code has changed. It is not for concurrent
// use.
type Compiler struct {
	Book     *home.Book
	Progress io.Writer // is given a line if there will be a wait

	programs map[string]*program // by the chapter's folder
}

// A program is one chapter's lab, with a main package generated for it.
type program struct {
	chapter string
	main    string            // the folder that the go command is told main is in
	files   map[string][]byte // all its Go that is not in another module
	inputs  [sha256.Size]byte
	script  []byte // nil until it has been built
}

// sources returns the files, less tests, of some packages and of all in the
// book that they import.
func sources(tree *source.Tree, dirs ...string) (files []*source.File) {
	for i := 0; i < len(dirs); i++ {
		for _, f := range tree.FilesAt(dirs[i]) {
			if f.IsTest() {
				continue
			}
			files = append(files, f)
			for _, imported := range f.Imports {
				if dir, ok := tree.Module.Dir(imported); ok && !slices.Contains(dirs, dir) {
					dirs = append(dirs, dir)
				}
			}
		}
	}
	return files
}

// compile brings the programs of some chapters up to date.
func (c *Compiler) compile(tree *source.Tree, chapters []string) error {
	module := tree.Module.Path
	if module == "" {
		return errors.New("a book with labs needs a go.mod at its top")
	}
	programs := make(map[string]*program)
	var stale []*program
	for _, chapter := range chapters {
		p := &program{chapter: chapter, main: chapter + "/lab/browser-" + path.Base(chapter)}
		p.files = map[string][]byte{
			p.main + "/main.go": fmt.Appendf(nil, string(text("main.go.txt")), module+"/"+chapter+"/lab", module+"/internal/scenario"),
		}
		for _, f := range sources(tree, chapter+"/lab") {
			p.files[f.Path] = f.Text
		}
		p.inputs, programs[chapter] = c.digest(p.files), p
		if last := c.programs[chapter]; last != nil && last.inputs == p.inputs {
			p.script = last.script
		}
		if p.script == nil {
			stale = append(stale, p)
		}
	}
	if c.programs = programs; stale == nil {
		return nil
	}
	return c.fill(stale)
}

// digest sums up Go files, what they embed, and the modules that they use. A
// file that cannot be read is for the compiler to complain of.
func (c *Compiler) digest(files map[string][]byte) [sha256.Size]byte {
	h := sha256.New()
	add := func(name string, data []byte) { fmt.Fprintf(h, "%q %d %s", name, len(data), data) }
	others := []string{"go.mod", "go.sum"}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		add(name, files[name])
		for _, line := range embedLine.FindAllSubmatch(files[name], -1) {
			for pattern := range strings.FieldsSeq(string(line[1])) {
				pattern = strings.TrimPrefix(strings.Trim(pattern, "\"`"), "all:")
				matches, _ := fs.Glob(c.Book.FS, path.Join(path.Dir(name), pattern))
				others = append(others, matches...)
			}
		}
	}
	for _, top := range others {
		fs.WalkDir(c.Book.FS, top, func(name string, _ fs.DirEntry, _ error) error {
			data, _ := fs.ReadFile(c.Book.FS, name)
			add(name, data)
			return nil
		})
	}
	return [sha256.Size]byte(h.Sum(nil))
}

// fill gives programs their scripts, from an earlier run if it can. Those are
// kept in Go's build cache, under names of the form that the go command gives
// its own entries, so that they are cleaned and trimmed along with them.
func (c *Compiler) fill(programs []*program) error {
	var env struct{ GOROOT, GOVERSION, GOEXPERIMENT, GOCACHE string }
	out, err := goCommand(c.Book.Root, "env", "-json", "GOROOT", "GOVERSION", "GOEXPERIMENT", "GOCACHE")
	if err == nil {
		err = json.Unmarshal(out, &env)
	}
	if err != nil {
		return err
	}
	glue, err := os.ReadFile(filepath.Join(env.GOROOT, "lib", "wasm", "wasm_exec.js"))
	if err != nil {
		return fmt.Errorf("this copy of Go cannot compile for a browser: %w", err)
	}
	worker := append(glue, text("worker.js")...)
	entry := func(p *program) string {
		key := sha256.Sum256(fmt.Append(slices.Clip(worker), p.inputs, env.GOVERSION, env.GOEXPERIMENT, buildFlags, environment, scriptForm))
		return filepath.Join(env.GOCACHE, fmt.Sprintf("%x", key[:1]), fmt.Sprintf("%x-d", key))
	}
	var missing []*program
	for _, p := range programs {
		if kept, _ := os.ReadFile(entry(p)); bytes.HasSuffix(kept, []byte(scriptEnd)) { // so it is whole
			p.script = kept
		} else {
			missing = append(missing, p)
		}
	}
	if missing == nil {
		return nil
	}

	fmt.Fprintln(c.Progress, "Compiling labs to WebAssembly, which can take a minute the first time (-labs=false skips it).")
	scratch, err := os.MkdirTemp("", "site-labs-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if err := c.build(missing, scratch); err != nil {
		return err
	}
	return parallel.Try(missing, func(p *program) error {
		wasm, err := os.ReadFile(filepath.Join(scratch, path.Base(p.main)))
		if err == nil {
			p.script = script(p.chapter, worker, wasm)
			os.WriteFile(entry(p), p.script, 0o666) // without it, the next build is only slower
		}
		return err
	})
}

// build compiles programs into a folder. It lays their files over the book as
// they were read, so that the code is what the pages show, and the book's own
// folder is not written to.
func (c *Compiler) build(programs []*program, scratch string) error {
	root := c.Book.Root
	if root == "" {
		root = filepath.Join(scratch, "book")
		book, err := home.Anchor(c.Book.FS, "")
		if err == nil {
			err = os.CopyFS(root, book)
		}
		if err != nil {
			return err
		}
	}
	overlay := filepath.Join(scratch, "overlay.json")
	args := slices.Concat([]string{"build", "-overlay", overlay, "-o", scratch}, buildFlags)
	replace := make(map[string]string)
	for _, p := range programs {
		args = append(args, "./"+p.main)
		for name, data := range p.files {
			replace[name] = filepath.Join(scratch, "src", name)
			if err := errors.Join(os.MkdirAll(filepath.Dir(replace[name]), 0o777), os.WriteFile(replace[name], data, 0o666)); err != nil {
				return err
			}
		}
	}
	list, _ := json.Marshal(map[string]any{"Replace": replace}) // strings cannot fail
	if err := os.WriteFile(overlay, list, 0o666); err != nil {
		return err
	}
	if _, err := goCommand(root, args...); err != nil {
		copies := regexp.MustCompile(`(?m)^.*` + regexp.QuoteMeta(filepath.Base(scratch)) + `.src.`)
		return errors.New(copies.ReplaceAllString(err.Error(), ""))
	}
	return nil
}

// goCommand runs the go command for a browser, and returns its output.
func goCommand(dir string, args ...string) ([]byte, error) {
	cmd := exec.Command("go", args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), environment...)
	out, err := cmd.Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		return nil, fmt.Errorf("the labs do not compile for the browser (-labs=false leaves them out):\n%s", bytes.TrimSpace(failed.Stderr))
	} else if err != nil {
		return nil, fmt.Errorf("the labs need Go to compile them; install it from https://go.dev/dl, or leave them out with -labs=false: %w", err)
	}
	return out, nil
}

const (
	scriptForm = `(window.labCode ??= {})[%s] = {worker: %s, wasm: "%s` + scriptEnd
	scriptEnd  = "\"};\n"
)

// script wraps a program and the worker that runs it as JavaScript, which is
// all that a page on a file: URL may load. No server compresses it there.
func script(chapter string, worker, wasm []byte) []byte {
	var packed bytes.Buffer
	z := gzip.NewWriter(&packed) // nothing here can fail
	z.Write(wasm)
	z.Close()
	quoted, _ := json.Marshal(string(worker))
	name, _ := json.Marshal(chapter)
	return fmt.Appendf(nil, scriptForm, name, quoted, base64.StdEncoding.EncodeToString(packed.Bytes()))
}
