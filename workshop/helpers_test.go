package workshop_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/robustio"

	"example.com/looptolog"
	"example.com/looptolog/workshop"
)

const (
	code = `package sum

// Add returns a sum.
func Add(a, b int) int {
	return a + b
}

// Twice doubles a number.
func Twice(a int) int {
	return Add(a, a)
}
`
	tests = `package sum

import (
	"os"
	"strconv"
	"testing"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestAdd(t *testing.T) {
	want, _ := os.ReadFile("testdata/five")
	if got := strconv.Itoa(Add(2, 3)); got != string(want) {
		t.Fatalf("2+3 is %s, want %s", got, want)
	}
}

func TestTwice(t *testing.T) {
	if Twice(4) != 8 {
		t.Fatal("twice 4 is not 8")
	}
}
`
	sections = "\nWrite it.\n\n## Hint\nnudge\n## Hint\npush\n## Hint\nshove\n## Solution\nBecause.\n"
	addDir   = "chapters/sum/exercises/1-add/"
	sumFile  = "workspace/add/chapters/sum/sum.go"
)

// A student has an empty folder, and a command with a tiny book built in.
type student struct {
	*testing.T
	book fstest.MapFS
	dir  string
}

// newStudent returns a student whose folder has a name that shells dislike.
func newStudent(t *testing.T) *student {
	s := &student{t, make(fstest.MapFS), filepath.Join(t.TempDir(), "it's $mine (1)")}
	s.must(os.Mkdir(s.dir, 0o777))
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := fs.ReadFile(looptolog.Book, name)
		s.must(err)
		s.publish(name, string(text))
	}
	header := "\n\n- kind: build\n- label: core\n- minutes: 5\n- trains: sums\n"
	s.publish("chapters/README.md", "# Book\n\n1. [Sums](sum/README.md)\n")
	s.publish("chapters/sum/sum.go", code)
	s.publish("chapters/sum/sum_test.go", tests)
	s.publish("chapters/sum/testdata/five", "5")
	s.publish(addDir+"README.md", "# Add up"+header+"- edit: Add\n- tests: TestAdd\n"+sections)
	s.publish(addDir+"wrong-minus.diff", "@ Add\n-return a + b\n+return a - b\n")
	s.publish(addDir+"wrong-digits.go.txt", "package sum\nimport \"fmt\"\nfunc Add(a, b int) int { return len(fmt.Sprint(a, b)) }\n")
	s.publish("chapters/sum/exercises/2-twice/README.md", "# Double"+header+"- edit: Twice\n- tests: TestTwice\n"+sections)
	return s
}

func (s *student) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// publish puts a file in the book.
func (s *student) publish(name, text string) { s.book[name] = &fstest.MapFile{Data: []byte(text)} }

// run runs a command line, and checks its status and that it says some things.
func (s *student) run(line string, status int, wants ...string) string {
	s.Helper()
	var b strings.Builder
	got := workshop.Main(s.Context(), s.book, s.dir, strings.Fields(line), &b, &b)
	if got != status {
		s.Fatalf("%q ended with status %d, want %d:\n%s", line, got, status, &b)
	}
	s.holds(filepath.ToSlash(b.String()), wants...)
	return b.String()
}

// holds checks that a text has each of some others in it.
func (s *student) holds(text string, wants ...string) {
	s.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			s.Errorf("%q is missing from:\n%s", want, text)
		}
	}
}

// save writes a file as editors do, under another name at first.
func (s *student) save(name, text string) {
	s.must(os.WriteFile(filepath.Join(s.dir, "new"), []byte(text), 0o666))
	s.must(robustio.Rename(filepath.Join(s.dir, "new"), filepath.Join(s.dir, name)))
}

func (s *student) read(name string) string {
	s.Helper()
	text, err := os.ReadFile(filepath.Join(s.dir, name))
	s.must(err)
	return string(text)
}

// answer returns sum.go with another body for Add, on line 5, and an import.
func answer(imported, body string) string {
	text := strings.Replace(code, "return a + b", body, 1)
	if imported != "" {
		text = strings.Replace(text, "package sum", `package sum; import "`+imported+`"`, 1)
	}
	return text
}
