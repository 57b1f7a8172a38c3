package workshop

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

// PowerShell would take a quoted path for a string, and not run it.
func TestACommandOnThePathIsPrintedByName(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "Jane Doe")
	installed := filepath.Join(dir, "workshop.exe")
	if err := errors.Join(os.Mkdir(dir, 0o777), os.WriteFile(installed, nil, 0o777)); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	defer func(typed string) { os.Args[0] = typed }(os.Args[0])
	os.Args[0] = installed
	if got := program("", dir); got != "workshop" {
		t.Errorf("the student is told to type %s", got)
	}
}
