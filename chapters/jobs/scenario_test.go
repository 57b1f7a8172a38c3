package jobs

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/looptolog/chapters/consumer"
	"example.com/looptolog/chapters/journal"
	"example.com/looptolog/internal/scenario"
	"example.com/looptolog/internal/scenario/scenariotest"
)

// TestScenarios plays the chapter's scripts on real servers, each with one
// partition. A JOB is a label such as a2, whose first letter is its name. A job
// that has begun goes on until the script finishes it.
//
//	start FLAG...  run jobd as a process, with this test as its webhook
//	kill           kill that process, with no warning
//	serve [LIMIT]  run a server in this process, whose jobs ignore their context
//	post JOB...    submit jobs
//	await JOB...   wait for each to begin
//	finish JOB...  let each succeed, and wait for any commit that this allows
//	look           ask for the state of every job
//	alarm          wait for /healthz to report a stuck job
//	steps          list all that the server in this process did with its one job
func TestScenarios(t *testing.T) {
	t.Parallel()
	scenariotest.Golden(t, "testdata", func(script scenario.Script) (scenario.Trace, error) {
		d := &drill{t: t, data: t.TempDir(), ids: map[string]string{}, runs: map[string][]string{},
			awaited: map[string]int{}, finished: map[string]bool{}, client: &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}}
		for _, line := range script {
			words := strings.Fields(line.Text)
			if !d.obey(words[0], words[1:]) {
				return d.trace, fmt.Errorf("%v: %q is not a command", line.Pos, words[0])
			}
		}
		return d.trace, nil
	})
}

// A drill is a script that is being played.
type drill struct {
	t       *testing.T
	trace   scenario.Trace
	client  *http.Client
	data    string
	url     string
	kill    func()
	posted  []string          // the jobs that were accepted, in order
	ids     map[string]string // of those jobs
	awaited map[string]int    // how many of each job's runs the trace has
	posting sync.Mutex        // held until a post has its answer

	mu       sync.Mutex
	runs     map[string][]string // the id that each run of a job came with
	finished map[string]bool
	steps    []consumer.Kind
}

// varying matches the part of an id that is new for each log.
var varying = regexp.MustCompile(`\w+(-\d+-\d+)`)

func (d *drill) say(format string, args ...any) {
	line := varying.ReplaceAllString(fmt.Sprintf(format, args...), "LOG$1")
	d.trace = append(d.trace, scenario.ParseEvent(line))
}

func (d *drill) locked(fn func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	fn()
}

func (d *drill) obey(verb string, args []string) (known bool) {
	if each := map[string]func(string){"post": d.post, "await": d.await, "finish": d.finish}[verb]; each != nil {
		for _, job := range args {
			each(job)
		}
		return true
	}
	switch verb {
	case "start":
		d.start(args)
	case "kill":
		d.kill()
		d.locked(func() { clear(d.finished) })
		d.say("killed")
	case "serve":
		d.serve(args)
	case "look":
		d.look()
	case "alarm":
		d.alarm()
	case "steps":
		d.listSteps()
	default:
		return false
	}
	return true
}

// work is one run of a job.
func (d *drill) work(ctx context.Context, job, id string) {
	d.locked(func() { d.runs[job] = append(d.runs[job], id) })
	for over := false; !over && ctx.Err() == nil; time.Sleep(time.Millisecond) {
		d.locked(func() { over = d.finished[job] })
	}
}

func (d *drill) start(flags []string) {
	hook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		job, _ := io.ReadAll(r.Body)
		d.work(r.Context(), string(job), r.Header.Get("Idempotency-Key"))
	}))
	d.t.Cleanup(hook.Close)
	flags = append(flags, "-workers", "4", "-listen", "127.0.0.1:0", "-data", d.data, "-partitions", "1", "-webhook", hook.URL)
	cmd := exec.Command(must(os.Executable()), flags...)
	cmd.Env = append(os.Environ(), asJobd+"=1", "JOBD_TOKEN=")
	greeting := bufio.NewReader(must(cmd.StdoutPipe()))
	if err := cmd.Start(); err != nil {
		panic(err)
	}
	d.kill = sync.OnceFunc(func() { cmd.Process.Kill(); cmd.Wait() })
	d.t.Cleanup(d.kill)
	d.url = regexp.MustCompile(`http://\S+`).FindString(must(greeting.ReadString('\n')))
}

func (d *drill) serve(limit []string) {
	config := Config{Workers: 4, Logger: slog.New(slog.DiscardHandler)}
	if len(limit) > 0 { // with little patience, and so with no disk to wait for
		config.Log, config.Timeout, config.Patience = newMemory(), must(time.ParseDuration(limit[0])), 2*time.Second
	} else {
		log := must(journal.Open(filepath.Join(d.data, "journal.db"), journal.Options{Partitions: 1}))
		d.t.Cleanup(func() { log.Close() })
		config.Log = courteousLog{log, &d.posting}
	}
	config.Kinds = map[string]Work{"deaf": func(_ context.Context, job Job) error {
		d.work(d.t.Context(), string(job.Payload), job.ID.String())
		return nil
	}}
	config.Observe = func(s Step) { d.locked(func() { d.steps = append(d.steps, s.Kind) }) }
	s := must(New(d.t.Context(), config))
	var running sync.WaitGroup
	running.Go(func() { s.Run() })
	d.t.Cleanup(func() { s.Stop(ages); running.Wait() })
	d.url = "http://" + s.Addr().String()
}

// A courteousLog settles the one race in a job's steps: the consumer is given a
// record only once the client that posted it has been answered.
type courteousLog struct {
	Log
	posting *sync.Mutex
}

func (l courteousLog) Join(ctx context.Context) (consumer.Source, error) {
	source, err := l.Log.Join(ctx)
	return courteousSource{source, l.posting}, err
}

type courteousSource struct {
	consumer.Source
	posting *sync.Mutex
}

func (s courteousSource) Poll(ctx context.Context, limit consumer.Size) (consumer.Batch, error) {
	batch, err := s.Source.Poll(ctx, limit)
	s.posting.Lock()
	defer s.posting.Unlock()
	return batch, err
}

// A drillReply is any of the server's answers.
type drillReply struct {
	head      *http.Response
	ID        string
	State     State
	Committed bool
	Problems  []string
}

func (d *drill) request(method, path, body string) (r drillReply) {
	r.head = must(d.client.Do(must(http.NewRequest(method, d.url+path, strings.NewReader(body)))))
	defer r.head.Body.Close()
	if err := json.NewDecoder(r.head.Body).Decode(&r); err != nil {
		panic(err)
	}
	return r
}

func (d *drill) status(job string) drillReply { return d.request("GET", "/work/"+d.ids[job], "") }

func (d *drill) post(job string) {
	d.posting.Lock()
	defer d.posting.Unlock()
	r := d.request("POST", "/work?name="+job[:1], job)
	if r.ID == "" {
		d.say("%s %d Retry-After: %s", job, r.head.StatusCode, r.head.Header.Get("Retry-After"))
		return
	}
	d.posted, d.ids[job] = append(d.posted, job), r.ID
	d.say("%s %d %s", job, r.head.StatusCode, r.ID)
}

func (d *drill) await(job string) {
	var runs []string
	eventually(d.t, job+" begins", func() bool {
		d.locked(func() { runs = d.runs[job] })
		return len(runs) > d.awaited[job]
	})
	d.awaited[job] = len(runs)
	if len(runs) == 1 {
		d.say("%s begins", job)
	} else {
		d.say("%s begins again, as %s", job, runs[len(runs)-1])
	}
}

func (d *drill) finish(job string) {
	d.locked(func() { d.finished[job] = true })
	eventually(d.t, job+" is done", func() bool { return d.status(job).State == StateDone })
	for _, job := range d.posted {
		if d.status(job).State != StateDone {
			break
		}
		eventually(d.t, job+" is committed", func() bool { return d.status(job).Committed })
	}
	d.say("%s ends", job)
}

func (d *drill) look() {
	for _, job := range d.posted {
		if r := d.status(job); r.Committed {
			d.say("%s is %s, committed", job, r.State)
		} else {
			d.say("%s is %s", job, r.State)
		}
	}
}

func (d *drill) alarm() {
	eventually(d.t, "a stuck job is reported", func() bool {
		r := d.request("GET", "/healthz", "")
		found := regexp.MustCompile(`job \w+(-\S+, named "\w+",) (still )?stuck`).FindStringSubmatch(fmt.Sprint(r.Problems))
		if found != nil {
			d.say("healthz %d job LOG%s stuck", r.head.StatusCode, found[1])
		}
		return found != nil
	})
}

// listSteps draws, for each step in the order heard, the pieces that have the
// job once that step is taken.
func (d *drill) listSteps() {
	holders := map[consumer.Kind]string{
		Stored:             "log/3 . . .",
		consumer.Fetched:   "log/1 consumer/3 . .",
		consumer.Started:   "log/1 consumer/3 . .",
		Supervised:         "log/1 consumer/1 actor/3 .",
		Running:            "log/1 consumer/1 actor/1 pool/3",
		consumer.Handled:   "log/1 consumer/3 . .",
		consumer.Committed: "log/3 . . .",
	}
	var steps []consumer.Kind
	eventually(d.t, "the commit is heard of", func() bool {
		d.locked(func() { steps = d.steps })
		return slices.Contains(steps, consumer.Committed)
	})
	d.trace = nil // the steps tell all of it again
	d.say("~ key 3 takes the step")
	d.say("~ key 1 still answers for the job")
	for _, step := range steps {
		if step != consumer.Assigned {
			d.say("%s", step)
			d.say("~ cells job %s", holders[step])
		}
	}
}
