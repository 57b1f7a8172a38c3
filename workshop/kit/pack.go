package kit

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"

	"golang.org/x/mod/modfile"

	"example.com/looptolog/internal/gosrc"
	"example.com/looptolog/workshop/judge"
)

// modules is the folder of a pack that has the book's dependencies.
const modules = "modules"

// vendored matches a module in the index that "go mod vendor" writes, and the
// version of the language that it is written in.
var vendored = regexp.MustCompile(`(?m)^# (\S+) v.*\n## (?:explicit)?(?:; )?(?:go (\S+))?`)

// Pack writes the book, its modules and its site to a folder that is new or
// empty. It writes nothing there until all three are ready.
func Pack(ctx context.Context, book fs.FS, dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil { // now, and not after a minute's work
		return err
	}
	if entries, err := os.ReadDir(dir); len(entries) > 0 {
		return fmt.Errorf("%s is not empty, and pack replaces nothing; name a new folder", dir)
	} else if err != nil {
		return err
	}
	files, err := Source(book)
	if err != nil {
		return err
	}
	stage, err := NewScratch(files)
	if err != nil {
		return err
	}
	defer stage.Close()
	if err := stage.takeModules(ctx, files["go.mod"]); err != nil {
		return err
	}
	if _, err := stage.Go(ctx, "run", "./cmd/site"); err != nil {
		return err
	}
	return os.CopyFS(dir, os.DirFS(string(stage)))
}

// takeModules copies in the packages that the module needs on any system, and
// has go.mod take them from there. A vendor folder would serve one module only,
// and every workspace is another. Each copy requires nothing, so that the go
// command has no reason to ask a proxy about anything.
func (s Scratch) takeModules(ctx context.Context, goMod []byte) error {
	mod, err := modfile.Parse("go.mod", goMod, nil)
	if err != nil {
		return err
	}
	if _, err := s.Go(ctx, "mod", "vendor", "-o", modules); err != nil {
		return err
	}
	index, err := os.ReadFile(filepath.Join(string(s), modules, "modules.txt"))
	if err != nil {
		return err
	}
	files := make(gosrc.Files)
	for _, m := range vendored.FindAllStringSubmatch(string(index), -1) {
		dir := path.Join(modules, m[1])
		files[dir+"/go.mod"] = fmt.Appendf(nil, "module %s\n\ngo %s\n", m[1], cmp.Or(m[2], "1.16")) // as go assumes
		if err := mod.AddReplace(m[1], "", "./"+dir, ""); err != nil {
			return err
		}
	}
	mod.Cleanup()
	files["go.mod"] = modfile.Format(mod.Syntax)
	return judge.Write(string(s), files)
}
