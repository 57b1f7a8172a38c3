package pool

import "context"

// Call submits fn, and waits until it has returned or been cancelled. Like Go,
// it can wait for ever if it is called from a task of the same pool.
func Call[T any](
	ctx context.Context, p *Pool, fn func(context.Context) (T, error),
) (result T, err error) {
	done := make(chan error, 1)
	_, err = p.Submit(ctx, Task{
		Run:  into(&result, fn),
		Done: func(err error) { done <- err },
	})
	if err == nil {
		err = <-done
	}
	return result, err
}

// into returns a function that calls fn and stores its result, or nil for nil.
func into[T any](
	result *T, fn func(context.Context) (T, error),
) func(context.Context) error {
	if fn == nil {
		return nil
	}
	return func(ctx context.Context) (err error) {
		*result, err = fn(ctx)
		return err
	}
}
