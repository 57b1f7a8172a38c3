package process_test

import (
	"os"
	"path/filepath"
	"testing"

	"go.uber.org/goleak"

	"example.com/looptolog/chapters/reactor"
)

// scratch is a folder that lasts as long as the tests do.
var scratch string

func TestMain(m *testing.M) {
	if os.Getenv("PROCESS_TEST_DAEMON") != "" {
		os.Exit(m.Run()) // a copy that one test has started
	}
	os.Setenv("GORACE", "atexit_sleep_ms=0") // or each copy would take a second to exit
	scratch = must(os.MkdirTemp("", "process"))
	goleak.VerifyTestMain(m, goleak.Cleanup(func(status int) {
		os.RemoveAll(scratch)
		os.Exit(status)
	}))
}

// must returns the result of a step that only prepares for the test.
func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func newLoop() *reactor.Loop {
	clock := reactor.NewReal()
	return reactor.New(clock, clock)
}

func tempPath(t *testing.T, name string) string { return filepath.Join(t.TempDir(), name) }

// contents returns a file's text, which is empty if there is no file.
func contents(path string) string {
	data, _ := os.ReadFile(path)
	return string(data)
}
