package exercise_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"example.com/looptolog/internal/diag"
	"example.com/looptolog/internal/exercise"
	"example.com/looptolog/internal/gosrc"
	"example.com/looptolog/internal/textfile"
)

// derive replaces a file of the fix exercise, and derives all that it can. Each
// fault must have a place in the book, and all that is derived must parse.
func derive(t *testing.T, file, text string) *exercise.Exercise {
	files := book("", "", "")
	files[fix+file].Data = []byte(text)
	placed := func(err error) bool {
		problems, ok := errors.AsType[diag.List](err)
		if err != nil && !ok {
			t.Fatalf("this error has no place: %v", err)
		}
		lines := 1 + strings.Count(text, "\n") + strings.Count(text, "\r")
		for _, p := range problems {
			if !strings.HasPrefix(p.File, "chapters/z") || p.File == fix+file && p.Line > lines {
				t.Fatalf("this fault is in the wrong place: %v", p)
			}
		}
		return err == nil
	}
	b, err := exercise.Load(files)
	if !placed(err) {
		return nil
	}
	e := b.Exercises[1]
	starter, err := e.Starter()
	if !placed(err) {
		return nil
	}
	for name, text := range starter {
		if _, err := gosrc.Parse(name, text); err != nil {
			t.Fatalf("the starter does not parse: %v\n%s", err, text)
		}
	}
	_, err = e.Answer()
	placed(err)
	return e
}

func FuzzREADME(f *testing.F) {
	sound := string(book("", "", "")[fix+"README.md"].Data)
	f.Add(sound)
	f.Add("# Only a title")
	f.Add(strings.Replace(sound, "- edit: T.M", "- edit: T.M, .:T\n- tests: lab:TestX/y\n- after: more\n- needs: race unix\n- concurrent: yes", 1))
	f.Add(strings.Replace(sound, "Task.", "```\n## Hint\n```", 1) + "## Stuck\nHere.\n## Solution\nAgain.\n")
	f.Add(strings.Replace(sound, "T.M", "../..:T ../*:T", 1))
	f.Add(strings.Replace(sound, "Title", "", 1))
	f.Add(strings.Replace(sound, "x, y z", "x,,", 1))
	f.Fuzz(func(t *testing.T, text string) {
		e := derive(t, "README.md", text)
		if e == nil {
			return
		}
		if e.Title == "" || len(e.Edit) == 0 || len(e.Tests) == 0 || e.Minutes < 1 || slices.Contains(e.Trains, "") {
			t.Fatalf("this was accepted with a part missing: %+v", e)
		}
		clean, _ := textfile.Read("", strings.NewReader(text))
		lines := strings.Split(string(clean), "\n")
		for _, p := range append(e.Hints, e.Task, e.Explanation, e.Stuck) {
			if p.Text != "" && !strings.HasPrefix(strings.Join(lines[p.At.Line-1:], "\n"), p.Text) {
				t.Fatalf("%q is not what stands at line %d", p.Text, p.At.Line)
			}
		}
	})
}

func FuzzDiff(f *testing.F) {
	f.Add("Why.\n@ T.M\n-println(1)\n+time.Sleep(1)\n")
	f.Add("@ T\n-type T struct{}\n+type T int\n\n@ .:T.M\n println(1)\n+// more\n }\n")
	f.Add("@ T\n-type T struct{}\n+import \"io\"\n")
	f.Add("@ T.M\n println(1)\n")
	f.Add("@@ -1 +1 @@\n")
	f.Fuzz(func(t *testing.T, text string) { derive(t, "bug.diff", text) })
}
