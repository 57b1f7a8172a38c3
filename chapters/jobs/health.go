package jobs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"example.com/looptolog/chapters/kafka"
	"example.com/looptolog/chapters/monitor"
)

// forever is how long a problem lasts if only good news can end it.
const forever time.Duration = math.MaxInt64

// health remembers what is wrong, since whoever asks is seldom there when it
// happens. While the loop is stalled, nobody can even ask.
type health struct {
	problems sync.Map // from a subject to its problem

	unfit atomic.Int64 // the largest job that the disk had no room for, or 0
}

// A problem is the latest bad news on one subject.
type problem struct {
	text  string
	since time.Time
	lasts time.Duration
}

// current reports whether the problem is recent enough to count.
func (p problem) current() bool { return time.Since(p.since) < p.lasts }

// note records a problem that counts for so long, or with a nil error, that it
// is over. It reports whether that is news.
func (h *health) note(subject string, err error, lasts time.Duration) bool {
	old, known := h.problems.Load(subject)
	if err == nil {
		return known && h.problems.CompareAndDelete(subject, old)
	}
	now := problem{subject + ": " + err.Error(), time.Now(), lasts}
	h.problems.Store(subject, now)
	return !known || !old.(problem).current()
}

// report is note, and logs the news, so that a full disk is one line.
func (s *Server) report(subject string, err error, lasts time.Duration) {
	switch news := s.health.note(subject, err, lasts); {
	case news && err != nil:
		s.config.Logger.Error("trouble", "with", subject, "error", err)
	case news:
		s.config.Logger.Info("no more trouble", "with", subject)
	}
}

// reportAppend reports how an append went. A small job may fit into a gap in
// the file, which is no sign that a full disk has room again.
func (s *Server) reportAppend(size int64, err error) {
	switch unfit := &s.health.unfit; {
	case errors.Is(err, kafka.ErrTooLarge): // which is the client's problem
		return
	case err != nil && isDiskFull(err):
		unfit.Store(max(unfit.Load(), size))
	case err == nil && size < unfit.Load():
		return
	case unfit.Load() != 0:
		unfit.Store(0)
	}
	s.report("storing jobs", err, time.Minute)
}

// list returns the problems that still count, in order.
func (h *health) list() (all []string) {
	for _, value := range h.problems.Range {
		if p := value.(problem); p.current() {
			all = append(all, p.text)
		}
	}
	slices.Sort(all)
	return all
}

// watchCallbacks runs the monitor of the loop and the actors.
func (s *Server) watchCallbacks(ctx context.Context) {
	s.callbacks.Run(ctx, func(r monitor.Report) { s.stuck(r, r.String()) })
}

// watchAttempts runs the monitor of the pool, and names the job in each report.
// It keeps the name, since it hears of a recovery when the task has gone.
func (s *Server) watchAttempts(ctx context.Context) {
	culprits := map[uint32]string{}
	s.attempts.Run(ctx, func(r monitor.Report) {
		if task, ok := s.tasks.Load(r.Source); ok {
			a := task.(*attempt)
			culprits[r.Source] = fmt.Sprintf("job %v, named %q,", a.ID, a.Name)
		}
		s.stuck(r, fmt.Sprintf("%s %s after at least %v",
			cmp.Or(culprits[r.Source], "a job"), r.Kind, r.AtLeast))
		if r.Kind == monitor.Recovered {
			delete(culprits, r.Source)
		}
	})
}

// stuck passes on a monitor's report, with the news in words.
func (s *Server) stuck(r monitor.Report, news string) {
	lasts := forever
	switch r.Kind {
	case monitor.Stuck:
		s.config.Logger.Error("stuck", "what", news, "stack", r.Stack)
	case monitor.Recovered:
		s.config.Logger.Info("recovered", "what", news)
		lasts = time.Minute
	}
	s.report(r.Worker, errors.New(news), lasts)
}

// checkHealth answers GET /healthz. Anyone may ask whether the server is well,
// but only those with the token are told why not.
func (s *Server) checkHealth(w http.ResponseWriter, r *http.Request) error {
	var answer struct {
		OK       bool     `json:"ok"`
		Problems []string `json:"problems,omitempty"`
	}
	problems := s.health.list()
	if answer.OK = problems == nil; answer.OK {
		return reply(w, http.StatusOK, answer)
	}
	if s.trusts(r) {
		answer.Problems = problems
	}
	return reply(w, http.StatusServiceUnavailable, answer)
}
