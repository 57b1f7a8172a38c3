package jobs

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"example.com/looptolog/chapters/journal"
	"example.com/looptolog/chapters/kafka"
)

// A handler writes a reply, or returns the error that is to be one.
type handler func(http.ResponseWriter, *http.Request) error

// routes returns all that the server answers.
func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("POST /work", handler(s.accept))
	for pattern, h := range map[string]handler{
		"GET /work/{id}":         s.lookUp,
		"GET /dead":              s.listDead,
		"GET /dead/{id}/payload": s.showPayload,
		"POST /dead/{id}/retry":  s.retry,
		"DELETE /dead/{id}":      s.discard,
		"GET /healthz":           s.checkHealth,
		"GET /live":              s.showLive,
		"GET /metrics":           s.metrics(),
		"GET /{$}":               showPage,
		"GET /page/{file}":       showPage,
	} {
		mux.Handle(pattern, s.limited(h))
	}
	if s.config.Book != nil {
		mux.Handle("GET /book/", http.StripPrefix("/book", s.config.Book))
	}
	return mux
}

// limited keeps a handler from waiting long for the log or the loop.
func (s *Server) limited(h handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		ctx, cancel := context.WithTimeout(r.Context(), s.config.Patience)
		defer cancel()
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		return h(w, r.WithContext(ctx))
	}
}

// ServeHTTP sends an error as JSON. One that is not a refusal is the log's.
func (h handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	err := h(w, r)
	if err == nil {
		return
	}
	no := &refusal{status: http.StatusServiceUnavailable, Cause: err.Error()}
	errors.As(err, &no)
	switch no.status {
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "1")
	}
	reply(w, no.status, no)
}

// reply sends a value as JSON. It returns nil, for a handler to return.
func reply(w http.ResponseWriter, status int, value any) error {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	json.NewEncoder(w).Encode(value) // which fails if the client has gone
	return nil
}

// A refusal is an error with a status of HTTP.
type refusal struct {
	status  int
	Cause   string `json:"error"`
	Outcome string `json:"outcome,omitempty"` // "unknown", if it may be stored
}

// Error returns the cause.
func (r *refusal) Error() string { return r.Cause }

// refuse returns a refusal.
func refuse(status int, format string, args ...any) error {
	return &refusal{status: status, Cause: fmt.Sprintf(format, args...)}
}

// bad returns the refusal of a request that makes no sense.
func bad(format string, args ...any) error {
	return refuse(http.StatusBadRequest, format, args...)
}

// notStored explains a failed append. To run out of time is not to be refused:
// a broker may have stored the job, and then been too slow to say so.
func notStored(err error) error {
	status := http.StatusServiceUnavailable
	switch {
	case isAny(err, kafka.ErrUnknown, journal.ErrUnsure,
		context.DeadlineExceeded, context.Canceled):
		cause := "the job may or may not have been stored: " + err.Error()
		return &refusal{http.StatusGatewayTimeout, cause, "unknown"}
	case errors.Is(err, kafka.ErrTooLarge):
		status = http.StatusRequestEntityTooLarge
	case isDiskFull(err):
		status = http.StatusInsufficientStorage
	}
	return refuse(status, "storing the job failed: %v", err)
}

// parameters returns a request's query, which may have each known key once. A
// misspelt parameter that was ignored would run some other job than was meant.
func parameters(r *http.Request, known ...string) (url.Values, error) {
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return nil, bad("the query is malformed: %v", err)
	}
	for key, values := range query {
		if !slices.Contains(known, key) {
			return nil, bad("the parameter %.40q is not one of %q", key, known)
		}
		if len(values) > 1 {
			return nil, bad("%s is given %d times", key, len(values))
		}
	}
	return query, nil
}
