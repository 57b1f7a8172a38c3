package load_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"example.com/looptolog/workshop/load"
)

// A server gives the body of its answer to a request, or "" if it is away.
type server func(method string) string

func (s server) RoundTrip(r *http.Request) (*http.Response, error) {
	body := s(r.Method)
	if body == "" {
		return nil, errors.New("refused")
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(body))}, nil
}

func TestALoadEndsAsJobdDoes(t *testing.T) {
	const queued, done = `{"id":"a"}`, `{"id":"a","committed":true}`
	awayFor := func(d time.Duration) func(time.Duration) string {
		return func(now time.Duration) string { return map[bool]string{true: done}[now > d] }
	}
	for name, c := range map[string]struct {
		posted string
		state  func(now time.Duration) string
		gone   int
		want   string
	}{
		"back in time":    {queued, awayFor(119 * time.Second), 1, "<nil>"},
		"back too late":   {queued, awayFor(121 * time.Second), 1, "0 of 2000 jobs were committed, and then none for 2m0s"},
		"never there":     {"", nil, 0, "jobd does not answer: refused"},
		"another program": {"{}", nil, 0, `gave no job, but 200: "{}"`},
		"a job dies":      {queued, func(time.Duration) string { return `{"id":"a","state":"dead"}` }, 0, `gave up on the job "a"`},
		"slow but steady": {queued, func(time.Duration) string { time.Sleep(time.Minute); return done }, 0, "<nil>"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				start, gone := time.Now(), 0
				err := load.Run(t.Context(), server(func(method string) string {
					if method == http.MethodPost {
						return c.posted
					}
					return c.state(time.Since(start))
				}), "http://127.0.0.1", func() { gone++ })
				if !strings.Contains(fmt.Sprint(err), c.want) || gone != c.gone {
					t.Errorf("it ended with %v, and missed jobd %d times; want %s and %d", err, gone, c.want, c.gone)
				}
			})
		})
	}
}
