package jobs

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"

	"example.com/looptolog/chapters/consumer"
)

// A dead letter that is retried or discarded cannot simply be forgotten. Its
// offset is committed, so its id would read as done. It is replaced with a
// stub: this mark, with its version, and then the id of the retry, if any.
const stubMark = "end\x01"

// An obituary is what a client is told of a dead letter.
type obituary struct {
	Name      string `json:"name"`
	Kind      string `json:"kind,omitempty"`
	Attempts  int    `json:"attempts"`
	Cause     string `json:"cause"`
	RetriedAs string `json:"retried_as,omitempty"`
	Discarded bool   `json:"discarded,omitempty"`
}

// obituaryOf describes a dead letter, or the stub of one.
func (s *Server) obituaryOf(l consumer.DeadLetter) *obituary {
	job, _ := decode(s.logID, l.Record)
	o := &obituary{job.Name, job.Kind, l.Attempts, l.Cause, "", false}
	if heir, ok := bytes.CutPrefix(l.Value, []byte(stubMark)); ok {
		if _, isID := ParseID(string(heir)); isID {
			o.RetriedAs = string(heir)
		}
		o.Discarded = len(heir) == 0
	}
	return o
}

// isStub reports whether the letter has been dealt with.
func (o *obituary) isStub() bool { return o.RetriedAs != "" || o.Discarded }

// A deadPage is the answer to GET /dead.
type deadPage struct {
	Dead []deadEntry `json:"dead"`
	Next ID          `json:"next,omitzero"` // the first of the next page
}

// A deadEntry is one line of that.
type deadEntry struct {
	ID ID `json:"id"`
	*obituary
}

// listDead answers GET /dead.
func (s *Server) listDead(w http.ResponseWriter, r *http.Request) error {
	query, err := parameters(r, "from", "limit")
	if err != nil {
		return err
	}
	from, ok := s.ourID(query.Get("from"))
	if !ok && query.Has("from") {
		return bad("from is not an id of this log")
	}
	limit, err := strconv.Atoi(cmp.Or(query.Get("limit"), "100"))
	if err != nil || limit < 1 || limit > 1000 {
		return bad("limit must be a number from 1 to 1000")
	}
	page, err := s.deadPage(r.Context(), from.Position, limit)
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK, page)
}

// deadPage reads a few letters at a time, since each has its payload with it.
func (s *Server) deadPage(
	ctx context.Context, from consumer.Position, limit int,
) (deadPage, error) {
	page := deadPage{Dead: []deadEntry{}}
	for {
		letters, err := s.config.Log.DeadLetters(ctx, from, 64)
		if err != nil || len(letters) == 0 {
			return page, err
		}
		for _, l := range letters {
			e := deadEntry{ID{s.logID, l.Position}, s.obituaryOf(l)}
			switch {
			case e.isStub():
			case len(page.Dead) == limit:
				page.Next = e.ID
				return page, nil
			default:
				page.Dead = append(page.Dead, e)
			}
			from.Partition, from.Offset = l.Partition, l.Offset+1
		}
	}
}

// letterFor returns the dead letter that a request's path names.
func (s *Server) letterFor(r *http.Request) (l consumer.DeadLetter, err error) {
	id, ok := s.ourID(r.PathValue("id"))
	if ok {
		l, err = consumer.FindDead(r.Context(), s.config.Log, id.Position)
	}
	switch o := s.obituaryOf(l); {
	case !ok || errors.Is(err, consumer.ErrNotDead):
		err = refuse(http.StatusNotFound, "there is no dead job with that id")
	case o.Discarded:
		err = refuse(http.StatusConflict, "the job was discarded")
	case o.RetriedAs != "":
		err = refuse(http.StatusConflict, "already retried, as %s", o.RetriedAs)
	}
	return l, err
}

// showPayload answers GET /dead/{id}/payload.
func (s *Server) showPayload(w http.ResponseWriter, r *http.Request) error {
	letter, err := s.letterFor(r)
	if err != nil {
		return err
	}
	job, err := decode(s.logID, letter.Record)
	if err != nil {
		job.Payload = letter.Value
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Write(job.Payload)
	return nil
}

// retry answers POST /dead/{id}/retry. The new job is stored before the letter
// goes, so a crash between the two leaves both, and never neither.
func (s *Server) retry(w http.ResponseWriter, r *http.Request) error {
	s.retiring.Lock()
	defer s.retiring.Unlock()
	letter, err := s.letterFor(r)
	if err != nil {
		return err
	}
	id, err := s.store(letter.Key, letter.Value)
	if err != nil {
		return err
	}
	if err := s.retire(letter, id.String()); err != nil {
		return fmt.Errorf("retried as %v, but still listed: %w", id, err)
	}
	return created(w, id)
}

// discard answers DELETE /dead/{id}.
func (s *Server) discard(w http.ResponseWriter, r *http.Request) error {
	s.retiring.Lock()
	defer s.retiring.Unlock()
	letter, err := s.letterFor(r)
	if err == nil {
		err = s.retire(letter, "")
	}
	if err == nil {
		w.WriteHeader(http.StatusNoContent)
	}
	return err
}

// retire replaces a dead letter with its stub.
func (s *Server) retire(letter consumer.DeadLetter, heir string) error {
	ctx, cancel := context.WithTimeout(s.wanted, s.config.Patience)
	defer cancel()
	letter.Value = []byte(stubMark + heir)
	return s.source.Bury(ctx, letter)
}
