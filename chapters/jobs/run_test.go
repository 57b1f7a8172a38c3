package jobs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"example.com/looptolog/chapters/consumer"
	"example.com/looptolog/chapters/kafka"
	"example.com/looptolog/chapters/pool"
)

func TestOneJobPassesThroughEveryPiece(t *testing.T) {
	r := start(t, Config{})
	id := r.post("a", "")
	r.await(consumer.Committed, 1)
	r.want(200, `"state":"done","committed":true`, "GET /work/"+id, "")
	if err := r.stop(ages); err != nil {
		t.Error(err)
	}
	const want = "[assigned 0/0 fetched 0/0 started 0/0 supervised 0/0 running 0/0 handled 0/0 committed 0/1 released 0/1]"
	r.await(Stored, 1)
	if got := fmt.Sprint(slices.DeleteFunc(r.steps, func(s Step) bool { return s.Kind == Stored })); got != want {
		t.Errorf("the steps were\n%s, want\n%s", got, want)
	}
}

func TestEachNameRunsAloneAndInOrderDespiteFailures(t *testing.T) {
	const names, each = 6, 12
	var busy, next, tries [names]atomic.Int32
	work := func(_ context.Context, job Job) error {
		name, n := must(strconv.Atoi(job.Name)), must(strconv.Atoi(string(job.Payload)))
		defer busy[name].Add(-1)
		if busy[name].Add(1) != 1 || int(next[name].Load()) != n {
			t.Errorf("job %d of name %d ran beside another, or out of turn", n, name)
		}
		if tries[name].Add(1)%3 == 0 {
			return io.EOF
		}
		next[name].Add(1)
		return nil
	}
	r := start(t, Config{Kinds: map[string]Work{"test": work}, Workers: 3})
	var clients sync.WaitGroup
	for name := range names {
		clients.Go(func() {
			for n := range each {
				r.post(strconv.Itoa(name), strconv.Itoa(n))
			}
		})
	}
	clients.Wait()
	r.await(consumer.Handled, names*each)
}

func TestASlowNameHoldsUpNoOtherInItsPartition(t *testing.T) {
	r := start(t, Config{Kinds: obedient(nil), MaxBacklog: 3})
	slow, behind := r.post("slow", "hold"), r.post("slow", "")
	r.await(Running, 1)
	var quick string
	for n := range 10 { // more than the backlog, if the finished were counted
		quick = r.post("quick", "")
		r.await(consumer.Handled, n+1)
	}
	r.wantState(slow, StateRunning)
	r.wantState(behind, StateQueued)
	r.want(200, `"state":"done","committed":false`, "GET /work/"+quick, "")
	r.want(200, `jobd_partition_lag{partition="0"} 12`, "GET /metrics", "")
	r.want(200, "jobd_backlog 2\n", "GET /metrics", "")
	r.want(200, `"name":"slow","step":"running"`, "GET /live", "")
}

func TestWorkersBoundWhatRunsAtOnce(t *testing.T) {
	gate := make(chan struct{})
	r := start(t, Config{Kinds: obedient(gate), Workers: 2})
	r.post("a", "hold")
	r.post("b", "hold")
	third := r.post("c", "")
	r.await(Running, 2)
	r.await(consumer.Fetched, 3)
	r.wantState(third, StateQueued)
	gate <- struct{}{}
	r.await(consumer.Handled, 2)
	r.wantState(third, StateDone)
}

func TestDeadLettersAreListedRetriedAndDiscarded(t *testing.T) {
	config := Config{Log: newMemory(), Kinds: obedient(nil), Attempts: 3}
	r := start(t, config)
	first, second, good := r.post("a", "fail"), r.post("a", "panic"), r.post("a", "")
	r.await(consumer.Handled, 1)
	r.stop(ages)

	r = start(t, config)
	r.wantState(good, StateDone)
	r.want(200, `"name":"a","kind":"test","attempts":3,"cause":"unexpected EOF"`, "GET /work/"+first, "")
	r.want(200, `"next":"`+second, "GET /dead?limit=1", "")
	r.want(200, "as asked", "GET /dead?from="+second, "")
	r.want(200, "fail", "GET /dead/"+first+"/payload", "")
	r.want(400, "limit", "GET /dead?limit=0", "")
	r.want(400, "from", "GET /dead?from=x", "")
	r.want(404, "no dead job", "POST /dead/"+good+"/retry", "")

	r.post("a", "hold")
	var retries sync.WaitGroup
	for range 5 {
		retries.Go(func() { r.do("POST /dead/"+first+"/retry", "") })
	}
	retries.Wait()
	r.want(409, "mem-0-4", "POST /dead/"+first+"/retry", "")
	r.wantState("mem-0-4", StateQueued) // at the back, behind the one that holds
	r.want(404, "", "GET /work/mem-0-5", "")
	r.want(204, "", "DELETE /dead/"+second, "")
	r.want(409, "discarded", "POST /dead/"+second+"/retry", "")
	r.want(200, `{"dead":[]}`, "GET /dead", "")
	if r.wantState(first, StateDead).field("retried_as") != "mem-0-4" || r.wantState(second, StateDead).field("discarded") != true {
		t.Error("the old ids do not say what became of their jobs")
	}
}

func TestTheTimeLimit(t *testing.T) {
	r := start(t, Config{Kinds: obedient(nil), Timeout: 20 * time.Millisecond, Attempts: 2})
	id := r.post("a", "hold")
	r.await(consumer.Buried, 1)
	r.want(200, "over the time limit of 20ms", "GET /work/"+id, "")
}

func TestAJobThatThisServerCannotRunKeepsItsPlace(t *testing.T) {
	log := newMemory()
	log.AppendTo(0, "a", Job{Kind: "test"}.header())
	log.AppendTo(0, "a", Job{Kind: "sleep"}.header())
	log.AppendTo(0, "b", []byte("job\x02from the future"))
	log.AppendTo(0, "c", []byte("junk"))
	r := start(t, Config{Log: log, Attempts: 1})
	r.await(consumer.Failed, 8)
	r.await(consumer.Buried, 1)
	r.wantState("mem-0-1", StateQueued)
	r.want(503, "waiting jobs", "GET /healthz", "")
	if dead := r.want(200, "not a job", "GET /dead", "").field("dead").([]any); len(dead) != 1 {
		t.Errorf("the dead are %v; want only the junk", dead)
	}
	r.stop(0)

	r = start(t, Config{Log: log, Kinds: obedient(nil)})
	if first, second := r.await(consumer.Handled, 1), r.await(consumer.Handled, 2); first.Offset != 0 || second.Offset != 1 {
		t.Errorf("with the kind back, the order was %v, %v", first, second)
	}
}

func TestAStopLetsWorkFinish(t *testing.T) {
	gate, log := make(chan struct{}), newMemory()
	r := start(t, Config{Log: log, Kinds: obedient(gate)})
	r.post("a", "hold")
	r.await(Running, 1)
	upload := dial(t, r.Addr().String(), "POST /work?name=a HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n\r\nx")
	eventually(t, "the upload has begun", func() bool { return r.uploading.Load() == 1 })
	r.Stop(ages)
	must(ask(t.Context(), r.Server, func() bool { return true }))
	gate <- struct{}{}
	r.await(consumer.Released, 1)
	io.WriteString(upload, "y")
	if reply, _ := io.ReadAll(upload); !strings.Contains(string(reply), "201 Created") {
		t.Errorf("a request that was under way got %q", reply)
	}
	if err, e := r.wait(), must(log.Extents(t.Context()))[0]; err != nil || e != (consumer.Extent{Committed: 1, End: 2}) {
		t.Errorf("Run returned %v, and left %+v; want one job done and one kept", err, e)
	}
}

func TestAStopKeepsItsDeadlineAndFailsNoJob(t *testing.T) {
	gate := make(chan struct{})
	config := Config{Log: newMemory(), Kinds: obedient(gate), Attempts: 1, Patience: time.Hour}
	r := start(t, config)
	id := r.post("a", "hold")
	r.await(Running, 1)
	dial(t, r.Addr().String(), "POST /work?name=a HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n\r\nx")
	eventually(t, "the upload has begun", func() bool { return r.uploading.Load() == 1 })
	r.Stop(time.Hour)
	if err := r.stop(10 * time.Millisecond); !errors.Is(err, consumer.ErrOverdue) {
		t.Errorf("Run returned %v; want to hear that a job was cut short", err)
	}
	close(gate)
	r = start(t, config)
	r.await(consumer.Handled, 1)
	r.wantState(id, StateDone)
}

func TestASecondStopHangsUpOnTheLastClient(t *testing.T) {
	r := start(t, Config{Patience: time.Hour})
	dial(t, r.Addr().String(), "POST /work?name=a HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n\r\nx")
	eventually(t, "the upload has begun", func() bool { return r.uploading.Load() == 1 })
	r.Stop(time.Hour)
	eventually(t, "the consumer has closed", func() bool {
		return must(ask(t.Context(), r.Server, func() error { return r.consumer.Close(time.Hour, nil) })) != nil
	})
	if err := r.stop(0); err != nil {
		t.Error(err)
	}
}

func TestHealthRemembersAStalledLoop(t *testing.T) {
	t.Parallel()
	r := start(t, Config{Patience: 400 * time.Millisecond})
	stall := make(chan struct{})
	r.loop.Post(func() { <-stall })
	eventually(t, "the stall is logged", func() bool { return strings.Contains(r.messages.String(), "TestHealthRemembers") })
	close(stall)
	eventually(t, "the recovery is logged", func() bool { return strings.Contains(r.messages.String(), "recovered") })
	r.want(503, "loop", "GET /healthz", "")
}

func TestOnlyAJobThatOutlivesItsLimitIsStuck(t *testing.T) {
	t.Parallel()
	gate := make(chan struct{})
	deaf := map[string]Work{"deaf": func(context.Context, Job) error { <-gate; return nil }}
	patient := start(t, Config{Kinds: deaf, Patience: 200 * time.Millisecond})
	hasty := start(t, Config{Kinds: deaf, Patience: 200 * time.Millisecond, Timeout: 300 * time.Millisecond})
	release := sync.OnceFunc(func() { close(gate) })
	defer release()
	for _, r := range []*rig{patient, hasty} {
		r.config.Log.Append(t.Context(), "a", Job{Kind: "deaf"}.header())
		r.await(Running, 1)
	}
	eventually(t, "the overdue job is reported", func() bool { return strings.Contains(fmt.Sprint(hasty.health.list()), "pool") })
	if problems := fmt.Sprint(patient.health.list()); strings.Contains(problems, "pool") {
		t.Errorf("a job within its limit is reported: %s", problems)
	}
	release()
	eventually(t, "health names the job that recovered", func() bool {
		return strings.Contains(fmt.Sprint(hasty.health.list()), `job mem-0-0, named "a", recovered`)
	})
	if log := hasty.messages.String(); !strings.Contains(log, `msg=stuck what="job mem-0-0, named \"a\", stuck`) {
		t.Errorf("the log does not say which job was stuck:\n%s", log)
	}
}

// A troubled log gives its member one error for each that is sent to it.
type troubled struct {
	*memory
	consumer.Source
	errs chan error
}

func (l *troubled) Join(ctx context.Context) (_ consumer.Source, err error) {
	l.Source, err = l.memory.Join(ctx)
	return l, err
}

func (l *troubled) Poll(ctx context.Context, limit consumer.Size) (consumer.Batch, error) {
	select {
	case err := <-l.errs:
		return consumer.Batch{}, err
	default:
		return l.Source.Poll(ctx, limit)
	}
}

func TestHealthForgetsAMendedLogButNotLostJobs(t *testing.T) {
	log := &troubled{memory: newMemory(), errs: make(chan error, 3)}
	log.errs <- errors.New("no broker")
	log.errs <- consumer.ErrTrimmed
	log.errs <- kafka.ErrForgotten
	r := start(t, Config{Log: log})
	r.await(consumer.Trouble, 3)
	r.want(503, "no broker", "GET /healthz", "")
	r.post("a", "")
	r.await(consumer.Committed, 1)
	if a := r.want(503, "no longer has the next offset", "GET /healthz", ""); strings.Contains(a.text, "no broker") {
		t.Errorf("a commit has succeeded, and yet: %s", a.text)
	}
	r.want(503, "offset is gone", "GET /healthz", "")
}

func TestOnlyTheOwnerSaysRunningAndAnotherServerTakesOver(t *testing.T) {
	gate := make(chan struct{})
	config := Config{Log: newMemory(), Kinds: obedient(gate), Attempts: 1}
	owner := start(t, config)
	owner.await(consumer.Assigned, 1)
	other := start(t, config)
	first, second := other.post("a", "hold"), other.post("a", "")
	owner.await(Running, 1)
	owner.wantState(first, StateRunning)
	other.wantState(first, StateQueued)
	owner.stop(0)
	close(gate)
	if step := other.await(consumer.Handled, 2); (ID{"mem", step.Position}).String() != second {
		t.Errorf("the last job to finish was %v, want %s", step, second)
	}
	other.wantState(first, StateDone)
}

func TestFailuresAreForgottenWithTheirJobOrPartition(t *testing.T) {
	at, elsewhere := consumer.Position{Offset: 7}, consumer.Position{Partition: 1}
	for _, end := range []consumer.Kind{consumer.Handled, consumer.Buried, consumer.Released, consumer.Lost} {
		f := failures{at: 1, elsewhere: 1}
		if f.hear(consumer.Event{Kind: end, Position: at}); len(f) != 1 || f[elsewhere] != 1 {
			t.Errorf("after %s the counts are %v; want only that of the other partition", end, f)
		}
	}
}

func TestAJobThatWaitsInVainForAWorkerHasNotFailed(t *testing.T) {
	r := start(t, Config{Kinds: obedient(nil), Workers: 1, Attempts: 1, Timeout: 50 * time.Millisecond})
	gate := make(chan struct{})
	must(r.workers.TrySubmit(t.Context(), pool.Task{Run: func(context.Context) error { <-gate; return nil }}))
	id := r.post("a", "")
	step := r.await(consumer.Failed, 1)
	close(gate)
	if errors.Is(step.Err, consumer.ErrHopeless) {
		t.Fatalf("a job that never ran was buried: %v", step.Err)
	}
	r.await(consumer.Handled, 1)
	r.wantState(id, StateDone)
}
