package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/looptolog/internal/scenario/labs"
	"example.com/looptolog/internal/scenario/scenariotest"
)

// lab runs the command.
func lab(stdin string, args ...string) (status int, stdout, stderr string) {
	var out, errs strings.Builder
	status = run(args, strings.NewReader(stdin), &out, &errs)
	return status, out.String(), errs.String()
}

func TestEveryLabPlaysItsChaptersScenarios(t *testing.T) {
	folders, _ := filepath.Glob("../../chapters/*/lab")
	if len(folders) != len(labs.Players) {
		t.Errorf("the command knows %s, and the book has %v", chapters(), folders)
	}
	for chapter := range labs.Players {
		name := scenariotest.Names(t, filepath.Join("../../chapters", chapter, "testdata"))[0]
		status, got, stderr := lab("", chapter, name+".txt")
		if status != 0 {
			t.Fatalf("%s: exit status %d: %s", name, status, stderr)
		}
		scenariotest.Compare(t, got, scenariotest.Read(t, name+".trace"))
	}
}

func TestAScriptAsNotepadSavesIt(t *testing.T) {
	status, got, _ := lab("\ufeff  timer   t # mine\r\n\r\nstart\tt 5\r\nrun", "reactor", "-")
	if want := "5 timer t\n5 returned done\n"; status != 0 || got != want {
		t.Errorf("got status %d and %q, want 0 and %q", status, got, want)
	}
}

func TestDetailsAreAskedForAnywhereOnTheLine(t *testing.T) {
	for _, args := range [][]string{{"-v", "reactor", "-"}, {"reactor", "-v", "-"}, {"reactor", "-", "-v"}} {
		if _, got, _ := lab("timer t\nstart t 5\nrun", args...); !strings.Contains(got, "0 ~ phase poll\n") {
			t.Errorf("%v printed no phases:\n%s", args, got)
		}
	}
}

func TestRefusals(t *testing.T) {
	bad := filepath.Join(t.TempDir(), "my script.txt")
	if err := os.WriteFile(bad, []byte("run\n\nstop x\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	for want, args := range map[string][]string{
		bad + `:3: no handle is named "x"`: {"reactor", bad},
		`did you mean "reactor"?`:          {"raector", bad},
		"nowhere.txt":                      {"reactor", "nowhere.txt"},
		"usage: lab":                       {"reactor"},
		"not defined: -x":                  {"-x"},
	} {
		if status, stdout, stderr := lab("", args...); status != 2 || stdout != "" || !strings.Contains(stderr, want) {
			t.Errorf("%q: got status %d, output %q and the error %q; want 2, nothing and %q", args, status, stdout, stderr, want)
		}
	}
}
