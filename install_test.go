//go:build room

// This test installs the commands as a user would, which takes a minute or two:
//
//	go test -tags room -run Installed .

package looptolog_test

import (
	"bytes"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"

	"example.com/looptolog/site/sitetest"
)

func TestInstalledCommandsNeedNoSource(t *testing.T) {
	installRelease(t)
	checkout := sitetest.Read(t, "chapters")

	t.Run("help", func(t *testing.T) {
		for _, name := range []string{"jobd", "lab", "site", "workshop"} {
			emptyFolder(t).run(0, name+" -h", "usage: "+name)
		}
	})

	t.Run("site", func(t *testing.T) {
		t.Setenv("GOPROXY", "off")
		f := emptyFolder(t)
		f.run(0, "site", "index.html")
		built := sitetest.Read(t, filepath.Join(f.dir, "site/public"))
		labs, _ := filepath.Glob("chapters/*/lab")
		compiled := 0
		for _, text := range built {
			if strings.HasPrefix(text, "(window.labCode") {
				compiled++
			}
		}
		if compiled == 0 || compiled != len(labs) {
			t.Errorf("the site has %d compiled labs, and the book has %d", compiled, len(labs))
		}
		if !strings.Contains(built["chapters/jobs/index.html"], "<figure") {
			t.Error("the last chapter is missing, or has no figure")
		}
	})

	t.Run("workshop", func(t *testing.T) {
		f := emptyFolder(t)
		f.run(0, "workshop start zero", "timer.go")
		f.run(1, "workshop check zero", "later is still empty")
		sitetest.Folder{"workspace/zero/chapters/reactor/timer.go": checkout["reactor/timer.go"]}.Write(t, f.dir)
		f.run(0, "workshop check zero", "Solved")
	})

	t.Run("lab", func(t *testing.T) {
		f := emptyFolder(t)
		sitetest.Folder{"mine.txt": checkout["reactor/testdata/phase-order.txt"]}.Write(t, f.dir)
		f.run(0, "lab reactor mine.txt", strings.ReplaceAll(checkout["reactor/testdata/phase-order.trace"], "\r", ""))
	})

	t.Run("jobd", func(t *testing.T) {
		s := startJobd(t, "jobd")
		job := s.ask("POST", "/work?name=a&delay=1ms", "")
		if job.status != http.StatusCreated {
			t.Fatalf("the job was refused: %+v", job)
		}
		eventually(t, "the job is done", func() bool { return s.look(job.ID).State == "done" })

		request, _ := http.NewRequest("GET", s.url+"/book/chapters/jobs/index.html", nil)
		request.Header.Set("Authorization", "Bearer "+s.token)
		reply, err := s.client.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer reply.Body.Close()
		if page, _ := io.ReadAll(reply.Body); !bytes.Contains(page, []byte("<figure")) {
			t.Errorf("jobd serves its own chapter as %s: %.200s", reply.Status, page)
		}
	})
}

// installRelease publishes this folder as a module's zip, and installs its
// commands first on the PATH. Then it leaves the go command no copy of it.
func installRelease(t *testing.T) {
	release := module.Version{Path: "example.com/looptolog", Version: "v0.1.0"}
	var zipped strings.Builder
	if err := zip.CreateFromDir(&zipped, release, "."); err != nil {
		t.Fatalf("the go command could not publish this module: %v", err)
	}
	mod, err := os.ReadFile("go.mod")
	if err != nil {
		t.Fatal(err)
	}
	stem := release.Path + "/@v/" + release.Version
	proxy := sitetest.Folder{
		release.Path + "/@v/list": release.Version,
		stem + ".info":            `{"Version": "` + release.Version + `"}`,
		stem + ".mod":             string(mod),
		stem + ".zip":             zipped.String(),
	}.Write(t, t.TempDir())

	// What has been downloaded is laid out as a proxy, and serves the other modules.
	here := folder{t, "."}
	here.run(0, "go mod download", "")
	downloads := filepath.Join(strings.TrimSpace(here.run(0, "go env GOMODCACHE", "")), "cache", "download")

	bin := t.TempDir()
	t.Setenv("GOBIN", bin)
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("GOMODCACHE", t.TempDir())
	t.Setenv("GOPROXY", fileURL(proxy)+","+fileURL(downloads))
	t.Setenv("GOSUMDB", "off")
	f := emptyFolder(t)
	emptyCache := func() { f.run(0, "go clean -modcache", "") } // which is read-only
	t.Cleanup(emptyCache)

	// With -trimpath, the build cache serves a module wherever it was unpacked.
	f.run(0, "go install -trimpath "+release.Path+"/cmd/...@"+release.Version, "")
	t.Setenv("GOPROXY", fileURL(downloads))
	emptyCache()
}

// fileURL returns the address of an absolute path.
func fileURL(path string) string {
	if runtime.GOOS == "windows" {
		path = "/" + filepath.ToSlash(path)
	}
	return (&url.URL{Scheme: "file", Path: path}).String()
}

// A folder is where a user types commands.
type folder struct {
	t   *testing.T
	dir string
}

func emptyFolder(t *testing.T) folder { return folder{t, t.TempDir()} }

// run runs a line, which must end with a status and print some text. It returns
// all that was printed.
func (f folder) run(status int, line, text string) string {
	f.t.Helper()
	words := strings.Fields(line)
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir = f.dir
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status || !bytes.Contains(out, []byte(text)) {
		f.t.Fatalf("%s: want status %d and %q, got %v and:\n%s", line, status, text, err, out)
	}
	return string(out)
}
