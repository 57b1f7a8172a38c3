package pool_test

import (
	"context"
	"fmt"
	"runtime"
	"strconv"
	"sync"

	"example.com/looptolog/chapters/pool"
	"example.com/looptolog/chapters/pool/naive"
	"example.com/looptolog/chapters/reactor"
)

func Example_nothingPushesBack() {
	p := naive.Start(4)
	var jobs sync.WaitGroup
	slow := make(chan struct{}) // no job finishes until this is closed
	for range 2500 {
		jobs.Add(1)
		p.Jobs <- func() { <-slow; jobs.Done() }
	}
	fmt.Println("4 workers and a queue of", cap(p.Jobs), "took all 2500 jobs")
	fmt.Println("thousands of goroutines:", runtime.NumGoroutine()/1000)

	close(slow)
	jobs.Wait()
	close(p.Jobs)
	for _, w := range p.Workers {
		w.Stop()
	}
	// Output:
	// 4 workers and a queue of 100 took all 2500 jobs
	// thousands of goroutines: 2
}

func ExamplePool_TrySubmit() {
	ctx := context.Background()
	p := pool.New(pool.Config{Workers: 4, Queue: 100})
	slow := make(chan struct{})
	task := pool.Task{Run: func(context.Context) error { <-slow; return nil }}
	refused := 0
	for range 2500 {
		if _, err := p.TrySubmit(ctx, task); err == pool.ErrFull {
			refused++
		}
	}
	close(slow)
	p.Drain(ctx)
	fmt.Println("ran", p.Counts().Succeeded, "and refused", refused)
	// Output: ran 104 and refused 2396
}

func ExampleCall() {
	ctx := context.Background()
	p := pool.New(pool.Config{Workers: 1})
	defer p.Drain(ctx)
	for _, text := range []string{"x", "0", "4"} {
		fmt.Println(pool.Call(ctx, p, func(context.Context) (int, error) {
			n, err := strconv.Atoi(text)
			if err != nil {
				return 0, err
			}
			return 100 / n, nil
		}))
	}
	// Output:
	// 0 strconv.Atoi: parsing "x": invalid syntax
	// 0 pool: panic: runtime error: integer divide by zero
	// 25 <nil>
}

func ExampleOffload() {
	ctx := context.Background()
	p := pool.New(pool.Config{Workers: 1})
	defer p.Drain(ctx)
	real := reactor.NewReal()
	loop := reactor.New(real, real)

	disk := make(chan string)
	pool.Offload(ctx, p, loop, "read",
		func(context.Context) (string, error) { return <-disk, nil },
		func(text string, err error) { fmt.Println("read:", text, err) })

	loop.NewTimer("tick").Start(0, 0, func() {
		fmt.Println("the loop is free, and the read is still out")
		go func() { disk <- "hello" }()
	})
	loop.Run(reactor.Default)
	fmt.Println("nothing holds the loop")
	// Output:
	// the loop is free, and the read is still out
	// read: hello <nil>
	// nothing holds the loop
}
