package workshop_test

import (
	"context"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/looptolog"
	"example.com/looptolog/workshop"
	"example.com/looptolog/workshop/kit"
)

// asCommand, in the environment, makes the test binary the workshop. That is how
// run is tested, as it takes over the process.
const asCommand = "WORKSHOP_TEST_AS_COMMAND"

func init() {
	if os.Getenv(asCommand) != "" {
		os.Exit(workshop.Main(context.Background(), nil, ".", os.Args[1:], os.Stdout, os.Stderr))
	}
}

// newTeacher returns a student whose tiny book also has a jobd and a generator.
func newTeacher(t *testing.T) *student {
	t.Parallel()
	s := newStudent(t)
	s.publish("cmd/jobd/main.go", `package main
import ("fmt"; "os"; "example.com/looptolog/chapters/sum")
func main() { fmt.Println("jobd", sum.Twice(50), os.Args[1:]); os.Exit(7) }`)
	s.publish("cmd/site/main.go", `package main
import "os"
func main() { os.MkdirAll("site/public", 0o777); os.WriteFile("site/public/index.html", nil, 0o666) }`)
	return s
}

func TestListAndAdviceFollowThePlan(t *testing.T) {
	s := newTeacher(t)
	s.publish("plans/short.txt", "day 9:00\nexercise add\n")
	s.run("plan shrt", 2, `did you mean "short"?`)
	s.save("mine.txt", "\ufeffday 13:30 # Monday\r\ntalk 10 C# and Go\r\nexercise twice 20\r\nrun 5\r\nexercise add")
	s.run("plan mine.txt", 0, "C# and Go", "13:40  twice", "14:00  run", "14:10  end")
	if list := s.run("list", 0); !strings.HasPrefix(list, "twice") {
		t.Errorf("the plan starts with twice, but list has:\n%s", list)
	}
	s.run("", 0, "start twice")
	s.run("start twice", 0)
	s.save("workspace/twice/chapters/sum/sum.go", code)
	s.run("check twice", 0, "workshop run", "start add")
	s.run("", 0, "1 of 2", "workshop run")

	s.save("mine.txt", "day 9:00\nexercise twise\n")
	s.run("watch", 1, `mine.txt:2: there is no exercise "twise"; did you mean "twice"?`, "plan none")
	s.run("hint twice", 0)
	s.run("plan short", 0)
	s.run("", 0, "0 of 1")
	s.run("plan none", 0, "whole book")
	s.run("list", 0, "add", "twice")
}

func TestRunKeepsWhatGoesTogetherAndNamesTheRest(t *testing.T) {
	s := newTeacher(t)
	s.must(os.CopyFS(s.dir, s.book))
	run := func(wants ...string) {
		t.Helper()
		self, err := os.Executable()
		s.must(err)
		cmd := exec.Command(self, "run", "-listen", "8080")
		cmd.Dir, cmd.Env = s.dir, append(os.Environ(), asCommand+"=1")
		out, _ := cmd.CombinedOutput()
		if s.holds(filepath.ToSlash(string(out)), wants...); cmd.ProcessState.ExitCode() != 7 {
			t.Errorf("the status is %v, and not jobd's", cmd.ProcessState)
		}
	}
	s.run("start twice", 0)
	s.run("start add", 0)
	// This Add passes its test, and shows in jobd's output.
	mine := answer("", "return min(a+b, most)") + "\nconst most = 42\n"
	s.save(sumFile, mine)
	run("sum        the book's", "add: it has not passed", "load 8080", "jobd 100 [-data workspace/jobd-data -listen 8080]")

	s.run("check add", 0)
	twice := strings.Replace(code, "Add(a, a)", "min(2*a, most)", 1) + "\nconst most = 9\n"
	s.save("workspace/twice/chapters/sum/sum.go", twice)
	s.run("check twice", 0)
	run("yours: add (Add)", "twice: it clashes with add over chapters/sum:most", "jobd 42")

	// A function of one's own that has the name of a built-in one breaks the other.
	s.save("workspace/twice/chapters/sum/sum.go", code+"\nfunc min() {}\n")
	s.run("check twice", 0)
	run("yours: add (Add)", "twice: it does not compile with the rest", "sum.go:", "jobd 42")
}

func TestPackHoldsOnlyTheBookAndReplacesNothing(t *testing.T) {
	s := newTeacher(t)
	private := []string{"grades.txt", "workspace/add/go.mod", "chapters/sum/.env", "site/public/old.html", "docs/add/.workshop/record.json", "docs/add/mine.go"}
	for _, name := range private {
		s.publish(name, "private")
	}
	s.run("pack", 2)
	s.publish("plans/mine.txt", "day 9:00\nexercise ad\n")
	s.run("pack room", 1, "plans/mine.txt:2: ", "before packing")
	delete(s.book, "plans/mine.txt")
	s.run("pack room", 0)
	s.read("room/site/public/index.html")
	s.read("room/modules/go.uber.org/goleak/LICENSE")
	for _, name := range private {
		if _, err := os.Stat(filepath.Join(s.dir, "room", name)); err == nil {
			t.Errorf("the pack has %s", name)
		}
	}
	s.save("room/go.sum", "mine")
	s.run("pack room", 1, "not empty")
	s.run("pack room/go.sum", 1)
	s.holds(s.read("room/go.sum"), "mine")

	s.dir = filepath.Join(s.dir, "room")
	s.save("go.sum", "")
	s.run("start add", 0)
	s.save(sumFile, code)
	cmd := exec.Command("go", "test", "./...")
	cmd.Dir, cmd.Env = filepath.Join(s.dir, "workspace/add"), append(os.Environ(), "GOPROXY=off", "GOMODCACHE="+t.TempDir())
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("go test needs more than the pack: %s", out)
	}
}

func TestTheBuiltInBookPacksAsTheCheckoutDoes(t *testing.T) {
	builtIn, err := kit.Source(looptolog.Book)
	if err != nil {
		t.Fatal(err)
	}
	checkout, err := kit.Source(os.DirFS(".."))
	if err != nil {
		t.Fatal(err)
	}
	for name := range checkout {
		if _, err := fs.Stat(looptolog.Book, name); err != nil || builtIn[name] == nil {
			t.Errorf("book.go does not embed %s", name)
		}
	}
}

func TestDoctorGivesOneVerdict(t *testing.T) {
	s := newTeacher(t)
	s.run("doctor", 0, "loopback  works", "all present", "\nReady.")
	s.publish("chapters/sum/more.go", "package sum\nimport _ \"example.com/looptolog/lost\"\n")
	s.run("doctor", 1, "looptolog/lost", "Not ready: connect")
	s.must(os.RemoveAll(filepath.Join(s.dir, "workspace")))
	s.save("workspace", "a file")
	s.run("doctor", 1, "Not ready: work in a folder")
}

func TestLoadReportsAJobThatDied(t *testing.T) {
	s := newTeacher(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Write([]byte(`{"id":"a-1-0","state":"dead"}`))
	}))
	defer server.Close()
	_, port, _ := net.SplitHostPort(server.Listener.Addr().String())
	s.run("load "+port, 1, `gave up on the job "a-1-0"`)
	s.run("load many", 2, "port")
}
