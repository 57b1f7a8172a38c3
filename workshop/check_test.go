package workshop_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/looptolog"
	"example.com/looptolog/internal/textfile"
	"example.com/looptolog/workshop"
)

func TestEachFailureHasItsOwnMessage(t *testing.T) {
	const at = sumFile + ":5"
	for _, c := range []struct{ outcome, imported, body, evidence string }{
		{"Not yet written", "", `panic("not yet written: Add")`, sumFile + ":4: Add is still empty"},
		{"Wrong result", "", "return a * b", "workspace/add/chapters/sum/sum_test.go:16: 2+3 is 6, want 5"},
		{"Panic", "", "return a / (b - 3)", at + ": Add"},
		{"Deadlock", "sync", "var mu sync.Mutex; mu.Lock(); mu.Lock(); return 5", at + ": Add waits to lock a mutex"},
		{"Endless loop", "runtime", "for { runtime.Gosched() }", at + ": Add is still running"},
		{"Endless loop", "", "for {}", ": Add is still running"}, // its two instructions are on two lines
		// The runtime cannot stop a nosplit function, and so cannot read its stack.
		{"Endless loop", "runtime", "if runtime.GOMAXPROCS(0) > 1 { spin() }; for { runtime.Gosched() } }\n//go:nosplit\n//go:noinline\nfunc spin() { for {}", at + ": Add is still running"},
		{"Endless loop", "time", "if a > 999 { time.Sleep(time.Hour) }; return Add(a+1, b)", "call itself without end"},
		{"Print flood", "fmt", `for { fmt.Printf("again%999s\n", "") }`, at + ": for { fmt.Printf("},
		{"Goroutine leak", "", "go func() { <-make(chan int) }(); return a + b", at + ": Add.func1 waits to receive"},
		{"Data race", "", "c := make(chan int); go func() { a++; close(c) }(); a--; <-c; return a + b", at + ": Add.func1: "},
		{"Compile error", "", "return c", at + ":9: undefined: c"},
		{"Early exit", "os", "return a + b }; func init() { os.Exit(0)", "os.Exit"},
	} {
		t.Run(c.outcome, func(t *testing.T) {
			t.Parallel()
			s := newStudent(t)
			if c.outcome == "Data race" {
				needRace(t)
			}
			s.run("start add", 0)
			s.save(sumFile, answer(c.imported, c.body))
			if out := s.run("check add", 1, c.outcome, c.evidence); len(out) > 2000 {
				t.Errorf("the verdict is %d bytes, want a few lines", len(out))
			}
		})
	}
}

func TestOnlyTheFirstOfSomeLongComplaintsIsShown(t *testing.T) {
	t.Parallel()
	s := newStudent(t)
	s.publish("chapters/sum/sum_test.go", `package sum; import "testing"
		func TestAdd(t *testing.T) { t.Error("first\nin two lines"); t.Error("short"); t.Errorf("%300s", "long") }`)
	s.run("start add", 0)
	s.save(sumFile, code)
	if out := s.run("check add", 1, "first", "in two lines", "short"); strings.Contains(out, "long") {
		t.Errorf("a long complaint buries the first:\n%s", out)
	}
}

func TestAFileOverTheLimitIsRefusedAndKept(t *testing.T) {
	t.Parallel()
	s := newStudent(t)
	s.run("start add", 0)
	full := code + strings.Repeat("\n", textfile.MaxSize-len(code))
	s.save(sumFile, full)
	s.run("diff add", 0, "is the same as the book's")
	s.save(sumFile, full+"\n")
	s.run("check add", 1, "sum.go is larger than 1 MiB")
	s.run("reset add", 0)
	if s.read("workspace/saved/add.1/chapters/sum/sum.go") != full+"\n" {
		t.Error("reset did not save the file as it was")
	}
}

// needRace skips a test on a machine that has no race detector.
func needRace(t *testing.T) {
	if out, _ := exec.Command("go", "env", "CGO_ENABLED").Output(); string(out) != "1\n" {
		t.Skip("the race detector needs a C compiler")
	}
}

func TestADeadlockInABubbleIsADeadlock(t *testing.T) {
	t.Parallel()
	s := newStudent(t)
	s.publish("chapters/sum/sum_test.go", `package sum; import ("testing"; "testing/synctest")
		func TestAdd(t *testing.T) { synctest.Test(t, func(*testing.T) { Add(2, 3) }) }`)
	s.run("start add", 0)
	s.save(sumFile, answer("", "return <-make(chan int)"))
	s.run("check add", 1, "Deadlock", sumFile+":5: Add waits to receive")
	s.save(sumFile, answer(`sync"; import "time`, "var mu sync.Mutex; mu.Lock(); go mu.Lock(); time.Sleep(1); return 5"))
	s.run("check add", 1, "Deadlock", "Add is sleeping")
}

func TestASubtestThatIsNotNamedStillJudges(t *testing.T) {
	t.Parallel()
	s := newStudent(t)
	s.publish("chapters/sum/sum_test.go", `package sum; import "testing"
		func TestAdd(t *testing.T) {
			t.Run("other", func(t *testing.T) { if Add(1, 1) != 2 { t.Fail() } })
			t.Run("named", func(t *testing.T) { if Add(2, 3) != 5 { t.Fail() } })
		}`)
	s.publish(addDir+"README.md", strings.Replace(string(s.book[addDir+"README.md"].Data), "TestAdd", "TestAdd/named", 1))
	s.run("start add", 0)
	s.save(sumFile, answer("", "return 0"))
	s.run("check add", 1, "TestAdd/named")
	s.save(sumFile, answer("", "return 5"))
	s.run("check add", 1, "TestAdd/other")
}

func TestAWrongTraceNamesItsScenario(t *testing.T) {
	t.Parallel()
	s := newStudent(t)
	var b strings.Builder
	for _, verb := range []string{"start", "check"} {
		b.Reset()
		workshop.Main(t.Context(), looptolog.Book, s.dir, []string{verb, "lost-cleanup"}, &b, &b)
	}
	const name = " workspace/lost-cleanup/chapters/refcount/testdata/unreferenced-close"
	s.holds(filepath.ToSlash(b.String()), name+".txt: ", name+".trace:1: ", "want: 0 closed t")
}

func TestAFileMayHaveASpaceInItsName(t *testing.T) {
	t.Parallel()
	s := newStudent(t)
	s.run("start add", 0)
	s.save("workspace/add/chapters/sum/sum copy.go", code)
	s.run("check add", 1, "redeclared", "\tworkspace/add/chapters/sum/sum copy.go:4")
}

// The answer stalls only in its first run, as if the machine had.
func TestOneStallFailsNobody(t *testing.T) {
	t.Parallel()
	s := newStudent(t)
	s.run("start add", 0)
	s.save(sumFile, answer(`os"; import "time`, `if os.Mkdir("stalled", 0o777) == nil { time.Sleep(time.Hour) }; return a + b`))
	s.run("check add", 0, "Solved")
}

func TestVerifyRunsConcurrentAnswersUnderTheRaceDetector(t *testing.T) {
	t.Parallel()
	needRace(t)
	s := newStudent(t)
	s.publish(addDir+"README.md", strings.Replace(string(s.book[addDir+"README.md"].Data), "- edit", "- concurrent: yes\n- edit", 1))
	s.publish(addDir+"right-racy.diff", "@ Add\n-return a + b\n+c, x := make(chan int), 0; go func() { x++; close(c) }(); x++; <-c; return a + b\n")
	s.run("verify add", 1, "right-racy must pass under -race. Data race")
}

func TestOnlyTheBooksTestsJudge(t *testing.T) {
	s := newStudent(t)
	s.run("start add", 0)
	s.save("go.work", "nonsense")
	t.Setenv("GOWORK", filepath.Join(s.dir, "go.work"))
	t.Setenv("GOFLAGS", "-mod=vendor -run=Nothing")
	t.Setenv("CGO_ENABLED", "0")
	s.save(sumFile, answer("", "return a * b"))
	s.save("workspace/add/chapters/sum/testdata/five", "6")
	s.save("workspace/add/chapters/sum/sum_test.go", `package sum; import ("os"; "testing")
		func TestMain(*testing.M) { os.Exit(0) }; func TestAdd(t *testing.T) { t.Skip() }`)
	s.run("check add", 1, "2+3 is 6, want 5")

	s.must(os.Remove(filepath.Join(s.dir, sumFile)))
	s.run("check add", 1, "undefined: Add")

	s.must(os.Remove(filepath.Join(s.dir, "workspace/add/chapters/sum/sum_test.go")))
	s.save(sumFile, "\ufeff"+strings.ReplaceAll(code, "\n", "\r\n"))
	s.run("check add", 0, "Solved")
}

func TestATestThatIsSlowForTheSolutionTooIsNoHang(t *testing.T) {
	t.Parallel()
	s := newStudent(t)
	s.publish("chapters/sum/sum.go", answer("time", "time.Sleep(1300 * time.Millisecond); return a + b"))
	s.run("start add", 0)
	s.save(sumFile, answer("time", "time.Sleep(1500 * time.Millisecond); return b + a"))
	s.run("check add", 0, "Solved")
}

// The answer holds a connection open, which only its death can close.
func TestAnInterruptedCheckLeavesNoProcess(t *testing.T) {
	t.Parallel()
	s := newStudent(t)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	s.must(err)
	defer listener.Close()
	s.run("start add", 0)
	s.save(sumFile, answer("net", fmt.Sprintf(`c, _ := net.Dial("tcp", %q); c.Read([]byte{0}); return 0`, listener.Addr())))
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	status := make(chan int, 1)
	go func() {
		status <- workshop.Main(ctx, s.book, s.dir, []string{"check", "add"}, io.Discard, io.Discard)
		listener.Close()
	}()
	conn, err := listener.Accept()
	s.must(err)
	defer conn.Close()
	interrupt()
	if got := <-status; got != 130 {
		t.Errorf("the status is %d, want 130", got)
	}
	io.Copy(io.Discard, conn)
}

func TestVerify(t *testing.T) {
	t.Parallel()
	newStudent(t).run("verify add", 0, "starter: not yet written, wrong-digits: wrong result, wrong-minus: wrong result")
	for _, c := range []struct{ file, old, new, want string }{
		{"wrong-minus.diff", "a - b", "b + a", "wrong-minus must fail"},
		{"wrong-digits.go.txt", "a, b))", "c))", "wrong-digits must compile"},
		{"wrong-minus.diff", "a + b", "a+b+0", "wrong-minus.diff:1: the old lines of this hunk occur 0 times"},
		{"README.md", "TestAdd", "TestAbb", `README.md:8: no test in chapters/sum matches "TestAbb"`},
		{"README.md", "TestAdd", "TestAdd/none", `selects the subtest "none", and there is none`},
		{"README.md", "edit: Add", "edit: Ad", `README.md:7: chapters/sum declares no Ad; did you mean "Add"?`},
		{"README.md", "label", "lable", `README.md:4: unknown key "lable"`},
	} {
		s := newStudent(t)
		s.publish(addDir+c.file, strings.Replace(string(s.book[addDir+c.file].Data), c.old, c.new, 1))
		s.run("verify add", 1, c.want)
	}
}
