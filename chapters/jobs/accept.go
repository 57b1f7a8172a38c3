package jobs

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// maxName is the length in bytes of the longest name.
const maxName = 256

// accept answers POST /work.
func (s *Server) accept(w http.ResponseWriter, r *http.Request) error {
	job, err := s.parse(r)
	if err != nil {
		return err
	}
	body := &upload{s: s, body: r.Body}
	defer body.release()
	value := bytes.NewBuffer(job.header())
	if _, err := value.ReadFrom(body); err != nil {
		return err
	}
	id, err := s.store(job.Name, value.Bytes())
	if err != nil {
		return err
	}
	return created(w, id)
}

// store returns once a job is durable. It takes no notice if the client hangs
// up meanwhile, so that the backlog hears how the append ended.
func (s *Server) store(name string, value []byte) (ID, error) {
	if limit := s.config.MaxBacklog; !s.backlog.reserve(limit) {
		return ID{}, refuse(http.StatusTooManyRequests,
			"the backlog is full: %d jobs are unfinished", limit)
	}
	ctx, cancel := context.WithTimeout(s.wanted, s.config.Patience)
	defer cancel()
	at, err := s.config.Log.Append(ctx, name, value)
	s.backlog.settle(at, err)
	s.reportAppend(int64(len(value)), err)
	if err != nil {
		return ID{}, notStored(err)
	}
	s.step(Stored, at, name, nil)
	return ID{s.logID, at}, nil
}

// created tells a client the id of its job.
func created(w http.ResponseWriter, id ID) error {
	text := id.String() // which has nothing that JSON would escape
	w.Header().Set("Location", "/work/"+text)
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusCreated)
	io.WriteString(w, `{"id":"`+text+"\"}\n")
	return nil
}

// parse reads all of a job but its payload. It never asks net/http for the
// form, which would take a body such as curl's -d for more parameters.
func (s *Server) parse(r *http.Request) (job Job, err error) {
	query, err := parameters(r, "name", "kind", "delay")
	if err != nil {
		return job, err
	}
	if r.ContentLength > int64(s.config.MaxPayload) {
		return job, s.tooLarge()
	}
	job.Name, job.Kind = query.Get("name"), query.Get("kind")
	if err := checkName(job.Name); err != nil {
		return job, err
	}
	if query.Has("delay") {
		if query.Has("kind") && job.Kind != "sleep" {
			return job, bad("delay is only for the kind sleep")
		}
		job.Kind = "sleep"
		job.Delay, err = s.parseDelay(query.Get("delay"))
	} else if !query.Has("kind") {
		job.Kind, err = s.onlyKind()
	} else if s.config.Kinds[job.Kind] == nil {
		err = bad("kind %.40q is not one of %q", job.Kind, s.kinds())
	}
	return job, err
}

// checkName refuses a name that is not one short line of text.
func checkName(name string) error {
	switch {
	case name == "":
		return bad("name is missing from the query: try /work?name=foo")
	case len(name) > maxName:
		return bad("name has %d bytes, and may have %d", len(name), maxName)
	case !utf8.ValidString(name):
		return bad("name is not UTF-8")
	case strings.ContainsFunc(name, unicode.IsControl):
		return bad("name has a control character")
	}
	return nil
}

// parseDelay refuses a delay that could only end in a dead letter.
func (s *Server) parseDelay(text string) (time.Duration, error) {
	delay, err := time.ParseDuration(text)
	switch limit := s.config.Timeout; {
	case err != nil:
		return 0, bad("delay %.40q is not a duration such as 1s or 250ms", text)
	case delay < 0:
		return 0, bad("delay %v is negative", delay)
	case delay >= limit:
		return 0, bad("delay %v is not under the time limit of %v", delay, limit)
	}
	return delay, nil
}

// onlyKind returns the kind that a client means if it gives no kind or delay.
func (s *Server) onlyKind() (string, error) {
	if len(s.config.Kinds) == 1 {
		return "sleep", nil
	}
	others := slices.DeleteFunc(s.kinds(), func(k string) bool {
		return k == "sleep"
	})
	if len(others) > 1 {
		return "", bad("kind is missing, and could be any of %q", s.kinds())
	}
	return others[0], nil
}

// An upload is a request's body, within the limits on one payload and on all
// of them together. It is charged for the bytes that come, not for those that
// were promised, so a client that sends nothing keeps nobody out.
type upload struct {
	s    *Server
	body io.Reader
	held int64
}

// Read implements io.Reader. Every error but io.EOF is a refusal.
func (u *upload) Read(p []byte) (int, error) {
	n, err := u.body.Read(p)
	u.held += int64(n)
	switch all := u.s.uploading.Add(int64(n)); {
	case u.held > int64(u.s.config.MaxPayload):
		return n, u.s.tooLarge()
	case n > 0 && all > int64(u.s.config.MaxUploads):
		return n, refuse(http.StatusTooManyRequests,
			"too many uploads at once: they share %d bytes", u.s.config.MaxUploads)
	case errors.Is(err, os.ErrDeadlineExceeded):
		return n, refuse(http.StatusRequestTimeout, "the payload took too long")
	case err != nil && err != io.EOF:
		return n, bad("the payload is broken: %v", err)
	}
	return n, err
}

// release gives back what the upload was charged.
func (u *upload) release() { u.s.uploading.Add(-u.held) }

// tooLarge is the refusal of a payload that is over the limit.
func (s *Server) tooLarge() error {
	return refuse(http.StatusRequestEntityTooLarge,
		"the payload is over the limit of %d bytes", s.config.MaxPayload)
}
