package jobs

import (
	"net/http"
	"strconv"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"example.com/looptolog/chapters/consumer"
)

// metrics returns the handler of GET /metrics, which is set up at its first use.
func (s *Server) metrics() handler {
	serve := sync.OnceValue(func() http.Handler {
		registry := prometheus.NewRegistry()
		registry.MustRegister(
			collector{s},
			collectors.NewGoCollector(),
			collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		)
		return promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
	})
	return func(w http.ResponseWriter, r *http.Request) error {
		serve().ServeHTTP(w, r)
		return nil
	}
}

// A collector reads the counts that the pieces keep anyway, so that a job pays
// nothing for being measured.
type collector struct{ s *Server }

// Describe describes nothing in advance, which Prometheus allows.
func (collector) Describe(chan<- *prometheus.Desc) {}

// Collect implements prometheus.Collector.
func (c collector) Collect(out chan<- prometheus.Metric) {
	counts, _ := c.s.trail.read()
	count := func(name, help string, step consumer.Kind) {
		desc := prometheus.NewDesc("jobd_"+name+"_total", help, nil, nil)
		out <- prometheus.MustNewConstMetric(
			desc, prometheus.CounterValue, float64(counts[step]))
	}
	count("jobs_accepted", "Jobs stored by this process.", Stored)
	count("jobs_done", "Jobs that succeeded.", consumer.Handled)
	count("jobs_dead", "Jobs that became dead letters.", consumer.Buried)
	count("attempts_failed", "Attempts that failed.", consumer.Failed)
	count("log_errors", "Failed polls, commits and burials.", consumer.Trouble)

	gauge := func(name, help string, n int64, labels prometheus.Labels) {
		desc := prometheus.NewDesc("jobd_"+name, help, nil, labels)
		out <- prometheus.MustNewConstMetric(
			desc, prometheus.GaugeValue, float64(n))
	}
	unfinished, extents := c.s.backlog.read()
	gauge("backlog", "Jobs that are unfinished.", unfinished, nil)
	gauge("jobs_running", "Busy workers.", c.s.workers.Counts().Running, nil)
	gauge("workers", "Workers in the pool.", int64(c.s.config.Workers), nil)
	gauge("problems", "What /healthz lists.", int64(len(c.s.health.list())), nil)
	for i, e := range extents {
		gauge("partition_lag", "Offsets that are yet to be committed.", e.Lag(),
			prometheus.Labels{"partition": strconv.Itoa(i)})
	}
}
