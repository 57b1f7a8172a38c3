package workshop_test

import (
	"bufio"
	"context"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"example.com/looptolog"
	"example.com/looptolog/workshop"
)

func TestFromStartToSolved(t *testing.T) {
	t.Parallel()
	s := newStudent(t)
	goTest := func() error {
		return exec.Command("go", "-C", filepath.Join(s.dir, "workspace/add"), "test", "-trimpath", "-vet=off", "./...").Run()
	}
	s.run("", 0, "0 of 2", "workshop start add")
	s.run("check add", 1, "workshop start add")
	s.run("start add", 0, "Write it.", sumFile+":4: Add")
	s.holds(s.read("workspace/add/TASK.md"), "Write it.")
	if goTest() == nil {
		t.Error("plain go test passes the starter")
	}
	s.run("hint add", 0, "nudge")
	s.run("hint add", 0, "Hint 2 of 3\npush")

	mine := answer("cmp", "return cmp.Or(b + a)")
	s.save(sumFile, mine)
	s.run("start add", 0, "your work is kept")
	s.run("solution add", 0, "return a + b", "Because.")
	s.run("diff add", 0, "-\treturn cmp.Or(b + a)\n+\treturn a + b")
	s.run("check add", 0, "Solved", "start twice")
	s.must(goTest())
	s.run("list", 0, "add    solved")

	s.run("start twice", 0, "your own answer to add")
	s.holds(s.read("workspace/twice/chapters/sum/sum.go"), `import "cmp"`, "cmp.Or(b + a)", "not yet written: Twice")

	s.save(sumFile, answer("", "return 0"))
	s.run("list", 0, "add    edited")
	s.run("reset add", 0, "workspace/saved/add.1")
	s.holds(s.read("workspace/saved/add.1/chapters/sum/sum.go"), "return 0")
	s.holds(s.read(sumFile), "not yet written: Add")

	s.dir = filepath.Join(s.dir, "workspace/add/chapters")
	s.run("start", 0, "    sum/sum.go:4: Add")
}

func TestEveryCommandHasHelpAndIsInTheManual(t *testing.T) {
	s := newStudent(t)
	manual, err := fs.ReadFile(looptolog.Book, "docs/workshop.md")
	s.must(err)
	s.book = nil // help needs no book
	usage := s.run("help", 0)
	s.run("-h", 0, usage)
	names := regexp.MustCompile(`(?m)^  (\w+) `).FindAllStringSubmatch(usage, -1)
	if len(names) == 0 {
		t.Fatalf("the help names no command:\n%s", usage)
	}
	for _, m := range names {
		help := s.run("help "+m[1], 0, "usage: workshop "+m[1])
		s.run(m[1]+" -h", 0, help)
		s.holds(string(manual), "| `"+m[1])
		if long := regexp.MustCompile(`.{81,}`).FindString(usage + help); long != "" {
			t.Errorf("this line of help is wider than a terminal: %s", long)
		}
	}
}

func TestMistakesOnTheCommandLine(t *testing.T) {
	s := newStudent(t)
	s.run("chekc add", 2, `did you mean "check"?`)
	s.run("help chekc", 2, `did you mean "check"?`)
	s.run("--list", 2, `did you mean "list"?`)
	s.run("status", 2, "usage:")
	s.run("start twcie", 2, `did you mean "twice"?`, "workshop list")
	s.run("start sum", 2, `did you mean "add"?`)
	s.run("verify smu", 2, `did you mean "sum"?`)
	s.run("verify -recrod", 2, `does not take "-recrod"`, "[-record]")
	s.run("start add twice", 2, `does not take "twice"`, "usage: workshop start ID")
	s.run("list all", 2, `does not take "all"`)
	s.run("load 0", 2, "port")
	s.run("check", 2, "name one exercise")
	s.must(os.MkdirAll(filepath.Join(s.dir, "workspace/add"), 0o777))
	s.run("start add", 1, "move the folder aside")
}

func TestTheCheckoutComesBeforeTheBuiltInBook(t *testing.T) {
	s := newStudent(t)
	s.must(os.CopyFS(s.dir, s.book))
	s.book, s.dir = nil, filepath.Join(s.dir, "chapters")
	s.run("start add", 0, "../"+sumFile)
}

// The checkout's command stands in for this one, and says where it was run.
func TestThePrintedCommandWorksInsideAWorkspace(t *testing.T) {
	t.Parallel()
	s := newStudent(t)
	s.publish("cmd/workshop/main.go", `package main; import ("fmt"; "os")
		func main() { _, err := os.Stat("sum.go"); fmt.Println(os.Args[1:], err) }`)
	s.must(os.CopyFS(s.dir, s.book))
	s.run("start add", 0, "run: go run ./cmd/workshop check add")
	s.dir = filepath.Join(s.dir, "workspace/add")
	s.run("start", 0, "run: go run ./cmd/workshop check add")
	s.dir = filepath.Join(s.dir, "chapters/sum")
	_, line, _ := strings.Cut(s.run("start", 0), "run: go ")
	cmd := exec.Command("go", strings.Fields(line)...)
	cmd.Dir = s.dir
	out, _ := cmd.CombinedOutput()
	s.holds(string(out), "[check add] <nil>")
}

// The workspace in testdata was made by the first release, and must never be
// made anew. Its student wrote Add with a helper in a file of their own.
func TestAStoredWorkspaceOpensUnderAChangedBook(t *testing.T) {
	t.Parallel()
	s := newStudent(t)
	s.must(os.CopyFS(filepath.Join(s.dir, "workspace/add"), os.DirFS("testdata/format1")))
	s.run("list", 0, "add    solved")
	s.run("hint add", 0, "Hint 2 of 3")

	s.publish("chapters/sum/sum.go", strings.Replace(code, "Add(a, a)", "2 * a", 1))
	s.run("check add", 0, "The book has changed", "Solved")
	s.holds(s.read(sumFile), "2 * a", "return plus(a, b)")

	s.save("workspace/add/.workshop/record.json", `{"format": 2}`)
	s.run("check add", 1, "has format 2")
}

func TestWatchChecksEachSaveAndMovesOn(t *testing.T) {
	t.Parallel()
	s := newStudent(t)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	r, w := io.Pipe()
	go func() {
		defer w.Close()
		workshop.Main(ctx, s.book, s.dir, []string{"watch"}, w, w)
	}()
	var said string
	saves := []string{answer("", "return 0"), code}
	for lines := bufio.NewScanner(r); lines.Scan(); {
		said += lines.Text() + "\n"
		if waiting := strings.HasPrefix(lines.Text(), "Waiting"); waiting && len(saves) > 0 {
			s.publish("chapters/sum/sum_test.go", strings.Replace(tests, "2+3 is", "2+3 makes", 1))
			s.save(sumFile, saves[0])
			saves = saves[1:]
		} else if waiting {
			interrupt()
		}
	}
	s.holds(said, "Add is still empty", "The book has changed", "2+3 makes 0", "Solved: Add up", "Twice is still empty")
}
