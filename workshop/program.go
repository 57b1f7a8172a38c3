package workshop

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"example.com/looptolog/internal/home"
)

// program returns what to type in the folder here to run this command, given
// the root of the checkout, if there is one.
func program(root, here string) string {
	if root != "" { // a workspace has a cmd/workshop too, which relays to the book's
		if up, err := filepath.Rel(here, home.Above(here, "cmd/workshop/main.go")); err == nil {
			return "go run " + filepath.ToSlash(up) + "/cmd/workshop"
		}
	}
	typed := os.Args[0] // which PowerShell turns into a whole path
	name := filepath.Base(typed)
	onPath, _ := exec.LookPath(name)
	whole, err := filepath.Abs(typed) // which still works after a cd
	switch {
	case name == typed || onPath == whole:
		return strings.TrimSuffix(name, ".exe")
	case err != nil || strings.Contains(name, ".test"):
		return "workshop"
	case strings.ContainsAny(whole, " '&()"):
		return `"` + whole + `"`
	}
	return whole
}
