package exercise_test

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"example.com/looptolog/internal/exercise"
	"example.com/looptolog/internal/gosrc"
	"example.com/looptolog/internal/textfile"
)

const (
	extend = "chapters/z/exercises/2-more/"
	fix    = "chapters/z/exercises/10-mend/"
	code   = "chapters/z/z.go"
)

// book returns a book of three exercises, with a text in one file replaced.
func book(file, old, new string) fstest.MapFS {
	readme := func(kind, edit string) string {
		return "\ufeff# Title\r\n\r\n- kind: " + kind + "\r\n- label: core\n- minutes: 5\n- trains: x, y z\n- edit: " + edit +
			"\n\nTask.\n\n## Hint\n1\n## Hint\n2\n## Hint\n3\n## Solution\nWhy.\n"
	}
	files := make(fstest.MapFS)
	for name, text := range map[string]string{
		"chapters/README.md":                    "1. [Z](z/README.md)\n2. [A](a/README.md)\n",
		"chapters/a/sub/s.go":                   "package sub\n\nimport \"os\"\n\nfunc S() { os.Exit(1) }\n",
		"chapters/a/exercises/1-last/README.md": readme("build", "sub:S"),
		code:                                    "package z\n\ntype T struct{}\n\nfunc (T) M() {\n\tprintln(1)\n}\n",
		fix + "README.md":                       readme("fix", "T.M"),
		fix + "bug.diff":                        "A comment.\n@ T.M\n-println(1)\n+time.Sleep(1)\n",
		extend + "README.md":                    readme("extend", "T.N T.M"),
		extend + "solution.go.txt":              "package z\nimport \"io\"\nfunc (T) N() error { return io.EOF }\n",
		extend + "solution.diff":                "@ T\n-type T struct{}\n+type T struct{ n int }\n@ T.M\n println(1)\n+println(2)\n",
		extend + "more_test.go.txt":             "package z_test\n",
	} {
		if name == file {
			text = strings.Replace(text, old, new, 1)
		}
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return files
}

func TestEachKindIsDerivedInContentsOrder(t *testing.T) {
	b, err := exercise.Load(book("", "", ""))
	if err != nil {
		t.Fatal(err)
	}
	more, mend, last := b.Exercises[0], b.Exercises[1], b.Exercises[2]
	for _, c := range []struct {
		derive     func() (gosrc.Files, error)
		file, want string
	}{
		{more.Starter, code, ""},
		{more.Starter, "chapters/z/more.go", `package z func (T) N() error { panic("not yet written: T.N") }`},
		{more.Starter, "chapters/z/more_test.go", "package z_test"},
		{more.Solution, code, "package z type T struct{ n int } func (T) M() { println(1) println(2) }"},
		{more.Solution, "chapters/z/more.go", `package z import "io" func (T) N() error { return io.EOF }`},
		{mend.Starter, code, `package z import "time" type T struct{} func (T) M() { time.Sleep(1) }`},
		{mend.Solution, code, ""},
		{last.Starter, "chapters/a/sub/s.go", `package sub func S() { panic("not yet written: S") }`},
	} {
		files, err := c.derive()
		if got := strings.Join(strings.Fields(string(files[c.file])), " "); err != nil || got != c.want {
			t.Errorf("%s is %q (error: %v), want %q", c.file, got, err, c.want)
		}
	}
}

func TestFaultsHaveTheirPlaces(t *testing.T) {
	for _, c := range []struct{ file, old, new, want string }{
		{"README.md", "fix", "fxi", `README.md:3: "fxi" is not one of`},
		{"README.md", "5", "soon", `README.md:5: "soon" is not a whole number`},
		{"README.md", "- label: core\n", "", `README.md:1: the header has no line "- label`},
		{"README.md", "- label", "- after: mroe\n- label", `README.md:4: there is no exercise "mroe"; did you mean "more"?`},
		{"README.md", "- label", "- scenario: x\n- label", "README.md:4: there is no scenario"},
		{"README.md", "## Hint\n3\n", "", "README.md:8: the header must be followed"},
		{"README.md", "Title", "", "README.md:1: begin with a title"},
		{"README.md", "Why.", "Why.\n## Solution\nAgain.", "README.md:19: ## Solution is given twice"},
		{"README.md", "Task.", "```\nTask.", "README.md:9: this fence is never closed"},
		{"README.md", "Task.", strings.Repeat("x\n", textfile.MaxSize/2), "README.md is larger than 1 MiB"},
		{"README.md", "Why.", strings.Repeat("x\n", textfile.MaxSize/2-99) + "## Why", "README.md:524207: the sections are"},
		{"bug.diff", "+time", "time", "bug.diff:4: a line of a hunk starts with"},
		{"bug.diff", "time.Sleep", "  println", "bug.diff:2: this hunk changes nothing"},
		{"bug.diff", "Sleep(1)", "Sleep(", "bug.diff:2: this hunk leaves code that does not parse"},
		{"bug.diff", "T.M", "T.MM", `bug.diff:2: chapters/z declares no T.MM; did you mean "T.M"?`},
	} {
		b, err := exercise.Load(book(fix+c.file, c.old, c.new))
		if err == nil {
			_, err = b.Exercises[1].Starter()
		}
		if err == nil || !strings.Contains(err.Error(), fix+c.want) {
			t.Errorf("with %.40q for %q the error is %v, want %s", c.new, c.old, err, c.want)
		}
	}
}

func TestAnExtensionCannotReplaceWhatThePieceDeclares(t *testing.T) {
	for declaration, want := range map[string]string{
		"func (*T) M() {}":     code + " already declares T.M",
		"var (\n\tx, T int\n)": code + " already declares T",
		"func (T) N() {}":      "already declares T.N",
	} {
		b, err := exercise.Load(book(extend+"solution.go.txt", "io.EOF }\n", "io.EOF }\n"+declaration))
		if err != nil {
			t.Fatal(err)
		}
		for _, derive := range []func() (gosrc.Files, error){b.Exercises[0].Starter, b.Exercises[0].Solution} {
			if _, err := derive(); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), extend+"solution.go.txt:4: ") {
				t.Errorf("with %q the error is %v, want its line and %q", declaration, err, want)
			}
		}
	}
}

// counted is a book that counts how often its code is opened.
type counted struct {
	fs.FS
	opens *int
}

func (c counted) Open(name string) (fs.File, error) {
	if name == code {
		*c.opens++
	}
	return c.FS.Open(name)
}

func TestAChaptersCodeIsReadOnce(t *testing.T) {
	var opens int
	b, err := exercise.Load(counted{book("", "", ""), &opens})
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range b.Exercises {
		if _, err := e.Answer(); err != nil {
			t.Fatal(err)
		}
	}
	if opens != 1 {
		t.Errorf("%s was opened %d times, want once for all its exercises", code, opens)
	}
}

func TestAnAnswerThatReplacesNothingIsRefused(t *testing.T) {
	files := book("", "", "")
	files[extend+"right-typo.go.txt"] = &fstest.MapFile{Data: []byte("package z\nfunc (T) NN() error { return nil }\n")}
	b, err := exercise.Load(files)
	if err == nil {
		_, err = b.Exercises[0].Variant("right-typo")
	}
	if err == nil || !strings.Contains(err.Error(), "right-typo.go.txt: this replaces no declaration") {
		t.Errorf("the error is %v, though the solution would run in this answer's place", err)
	}
}
