package jobs

import (
	"bytes"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"example.com/looptolog/chapters/consumer"
)

func FuzzID(f *testing.F) {
	for _, seed := range []string{"log-0-0", "log-07-1", "log-0--1", "-1-2", "a-2147483648-0", "a-0-9223372036854775807"} {
		f.Add(seed)
	}
	spelling := regexp.MustCompile(`^[^-]*-(0|[1-9]\d*)-(0|[1-9]\d*)$`)
	f.Fuzz(func(t *testing.T, text string) {
		id, ok := ParseID(text)
		if ok && (id.Partition < 0 || id.Offset < 0 || !spelling.MatchString(text)) {
			t.Errorf("%q was taken for %#v", text, id)
		}
		if !ok && spelling.MatchString(text) && len(text) < 12 {
			t.Errorf("%q was refused", text)
		}
	})
}

func FuzzRecord(f *testing.F) {
	f.Add("a", must(os.ReadFile("testdata/job.v1")))
	f.Add("\xff", must(os.ReadFile("testdata/stub.v1")))
	f.Add("", []byte(stubMark))
	f.Add("", []byte(stubMark+"0"))
	f.Add("", []byte("job\x02"))
	f.Fuzz(func(t *testing.T, key string, value []byte) {
		record := consumer.Record{Key: key, Value: value}
		job, err := decode("log", record)
		if err == nil && !bytes.Equal(append(job.header(), job.Payload...), value) {
			t.Errorf("%q reads as %+v, which would be stored otherwise", value, job)
		}
		if job.Name != key || err != nil && err != errNotAJob && !ourFault(err) {
			t.Errorf("%q has the name %q, and the error %v", value, job.Name, err)
		}
		o := new(Server).obituaryOf(consumer.DeadLetter{Record: record})
		if o.isStub() && err != errNotAJob || o.Discarded && o.RetriedAs != "" {
			t.Errorf("%q is two things at once: %+v, %v", value, o, err)
		}
		if _, isID := ParseID(o.RetriedAs); o.RetriedAs != "" && !isID {
			t.Errorf("%q passes for a stub, and would be missing from /dead", value)
		}
	})
}

// printable reports whether a text is safe to show on a terminal.
func printable(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && unicode.IsControl(r) })
}

func FuzzQuery(f *testing.F) {
	for _, seed := range []string{"name=a", "name=%C3%A9+x&delay=1.5ms", "name=a&kind=sleep", "name=%1b", "%zz", "limit=5&from=mem-0-0", "from=mem-9-9"} {
		f.Add(seed)
	}
	r := start(f, Config{})
	routes := r.routes()
	f.Fuzz(func(t *testing.T, query string) {
		request := &http.Request{Method: "GET", URL: &url.URL{Path: "/dead", RawQuery: query}}
		w := httptest.NewRecorder()
		if routes.ServeHTTP(w, request); w.Code != 200 && w.Code != 400 || !json.Valid(w.Body.Bytes()) {
			t.Errorf("/dead?%s got %d %s", query, w.Code, w.Body)
		}
		job, err := r.parse(request)
		if no, ok := err.(*refusal); err != nil {
			if !ok || no.status != 400 || len(no.Cause) > 500 || !printable(no.Cause) {
				t.Errorf("%q is refused with %#v; want 400, and a short line", query, err)
			}
		} else if job.Name != must(url.ParseQuery(query)).Get("name") || !printable(job.Name) || len(job.Name) > maxName ||
			job.Kind != "sleep" || job.Delay < 0 || job.Delay >= r.config.Timeout {
			t.Errorf("%q is accepted as %+v", query, job)
		}
	})
}

// FuzzConsole sends its text in two pieces, over a real connection.
func FuzzConsole(f *testing.F) {
	for _, seed := range []string{"help\r\nlist\n\nstat\n", "kill sleep\nsignal sleep 0\nstat :1\nholders\n", "\x1b[2J\n", "GET / HTTP/1.1\n", "quit\nlist\n", "list", strings.Repeat("x", maxLine) + "\r\n"} {
		f.Add(seed, uint(2))
	}
	r := start(f, Config{Console: anyPort})
	verdict := regexp.MustCompile(`(?m)^(ok|error: .*)$`)
	f.Fuzz(func(t *testing.T, text string, cut uint) {
		cut %= uint(len(text) + 1)
		conn := dial(t, r.ConsoleAddr().String(), text[:cut]).(*net.TCPConn)
		conn.SetLinger(0) // or a long run would use up the ports
		go func() { io.WriteString(conn, text[cut:]); conn.CloseWrite() }()
		said, err := io.ReadAll(conn)
		want := 0
		for line := range strings.Lines(text) {
			command := strings.TrimSpace(line)
			if len(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")) > maxLine || strings.Contains(line, " HTTP/") {
				want++
				break
			} else if command == "quit" {
				break
			} else if command != "" {
				want++
			}
		}
		if got := len(verdict.FindAll(said, -1)); err != nil || got != want || !printable(string(said)) {
			t.Errorf("%q got %d answers, want %d, all of them plain text: %q, %v", text, got, want, said, err)
		}
	})
}
