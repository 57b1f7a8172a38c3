package space_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"example.com/looptolog/internal/exercise"
	"example.com/looptolog/internal/gosrc"
	"example.com/looptolog/workshop/judge"
	"example.com/looptolog/workshop/space"
)

const code = "chapters/a/a.go"

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// handout prepares the exercise "f" of a book in which G returns some value.
func handout(t testing.TB, value string) *space.Handout {
	files := make(fstest.MapFS)
	for name, text := range map[string]string{
		"go.mod":               "module book\n",
		"chapters/README.md":   "1. [A](a/README.md)\n",
		code:                   "package a\n\nimport _ \"book/b\"\n\nfunc F() {}\n\nfunc G() int { return " + value + " }\n",
		"chapters/a/a_test.go": "package a\n\nimport \"testing\"\n\nfunc TestF(*testing.T) { F() }\n",
		"b/b.go":               "package b\n",
		"chapters/a/exercises/1-f/README.md": "# F\n- kind: build\n- label: core\n- minutes: 5\n- trains: x\n- edit: F\n" +
			"Task.\n" + strings.Repeat("## Hint\nSo.\n", 3) + "## Solution\nWhy.\n",
	} {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	book, err := exercise.Load(files)
	must(t, err)
	h, err := space.Prepare(files, book.Exercises[0], nil)
	must(t, err)
	return h
}

func create(t testing.TB) *space.Workspace {
	w, err := handout(t, "1").Create(filepath.Join(t.TempDir(), "f"))
	must(t, err)
	return w
}

func TestWorkIsTheStudentsCodeAndNothingElse(t *testing.T) {
	w, junk := create(t), []byte("junk")
	must(t, judge.Write(w.Dir(), gosrc.Files{
		"chapters/a/empty.go": nil, "mine/mine.go": junk,
		"chapters/a/.#a.go": junk, "chapters/a/_old/a.go": junk, "chapters/a/my_test.go": junk, "b/more.go": junk, "notes.txt": junk,
	}))
	work, err := w.Work()
	if want := []string{code, "chapters/a/empty.go", "mine/mine.go"}; err != nil || !slices.Equal(work.Paths(), want) {
		t.Errorf("the work is %v (error: %v), want %v", work.Paths(), err, want)
	}
}

func TestWorkThatClashesWithANewBookIsLeftAlone(t *testing.T) {
	w := create(t)
	mine := gosrc.Files{code: []byte(strings.Replace(string(w.Given[code]), "return 1", "return 2", 1))}
	must(t, judge.Write(w.Dir(), mine))
	saved, clashes, err := handout(t, "3").Update(w)
	if err != nil || saved != "" || len(clashes) != 1 || clashes[0].Symbol != "chapters/a:G" {
		t.Errorf("it saved %q, with the clashes %v (error: %v); want only a clash over G", saved, clashes, err)
	}
	if work, err := w.Work(); err != nil || space.Digest(work) != space.Digest(mine) {
		t.Errorf("the work is now %s (error: %v)", work, err)
	}
}

func TestEachResetSavesACopyOfItsOwn(t *testing.T) {
	w := create(t)
	notes := []string{"first", "second"}
	for _, note := range notes {
		must(t, judge.Write(w.Dir(), gosrc.Files{"notes.txt": []byte(note)}))
		_, err := handout(t, "1").Reset(w)
		must(t, err)
	}
	for i, copied := range []string{"f.1", "f.2"} {
		if got, err := os.ReadFile(filepath.Join(w.Dir(), "../saved", copied, "notes.txt")); string(got) != notes[i] {
			t.Errorf("%s has the note %q (error: %v), want %q", copied, got, err, notes[i])
		}
	}
}

func TestTheShelfIsFoundFromAnywhereInIt(t *testing.T) {
	shelf := filepath.Join(t.TempDir(), "[mine]") // which is no pattern
	w, err := handout(t, "1").Create(filepath.Join(shelf, "f"))
	must(t, err)
	_, err = handout(t, "1").Reset(w)
	must(t, err)
	for from, want := range map[string]string{".": "", "f/chapters": "f", "saved": "", "saved/f.1/chapters": ""} {
		if got, inside := space.Locate(filepath.Join(shelf, from)); got != shelf || inside != want {
			t.Errorf("from %s it found %q in %s, want %q in %s", from, inside, got, want, shelf)
		}
	}
}

// Whatever its record says, a workspace is refused by name, or else can be
// moved onto a new book, with the copy in its proper place.
func FuzzRecord(f *testing.F) {
	w, h := create(f), handout(f, "2")
	sound, err := os.ReadFile(filepath.Join(w.Dir(), space.RecordFile))
	must(f, err)
	f.Add(sound)
	f.Add([]byte(`{"format": 1, "id": "../../f"}`))
	f.Add([]byte(`{"format": 1, "id": "f", "fixed": ["../x", ""], "given": {"chapters/a/a.go": null, "": "eA=="}}`))
	f.Add([]byte(`{"format": 1, "id": "f", "hints": -1}`))
	f.Fuzz(func(t *testing.T, record []byte) {
		dir := filepath.Join(t.TempDir(), "f")
		must(t, judge.Write(dir, w.Given.With(gosrc.Files{space.RecordFile: record})))
		opened, err := space.Open(dir)
		if err != nil {
			if !strings.HasPrefix(err.Error(), dir) {
				t.Fatalf("the error does not name the folder: %v", err)
			}
			return
		}
		saved, _, err := h.Update(opened)
		must(t, err)
		if want := filepath.Join(dir, "../saved/f.1"); saved != "" && saved != want {
			t.Fatalf("the copy is in %s, want %s", saved, want)
		}
		if opened, err = space.Open(dir); err != nil || opened.Hints < 0 {
			t.Fatalf("it no longer opens: %v", err)
		}
	})
}
