package process

import (
	"bytes"
	"errors"
	"io"
	"os"
	"reflect"
	"time"
)

// pipeLimit is the most that a pipe holds, without a privilege to enlarge it.
const pipeLimit = 1 << 20

// A relay copies a command's output from a pipe to a writer. Package exec would
// do it, but it either waits for ever or drops what a slow writer has not taken.
type relay struct {
	r, w   *os.File
	copied chan error
}

// relays is the relays of one command.
type relays []relay

// connect puts pipes in place of a command's writers. If the two are the same
// they share a pipe, so that lines keep their order and writes never overlap.
func (rs *relays) connect(c *Command) (err error) {
	shared := reflect.ValueOf(c.Stdout).Comparable() && c.Stdout == c.Stderr
	if c.Stdout, err = rs.add(c.Stdout); err != nil || shared {
		c.Stderr = c.Stdout
		return err
	}
	c.Stderr, err = rs.add(c.Stderr)
	return err
}

// add returns a file that leads to dst, or nil if dst is nil.
func (rs *relays) add(dst io.Writer) (io.Writer, error) {
	if _, direct := dst.(*os.File); direct || dst == nil {
		return dst, nil
	}
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	p := relay{r, w, make(chan error, 1)}
	go func() { p.copied <- p.copy(dst) }()
	*rs = append(*rs, p)
	return w, nil
}

// copy copies until the pipe ends, or until finish interrupts it. What is in
// the pipe then is taken out first and written after, at dst's own pace.
func (p relay) copy(dst io.Writer) error {
	defer p.r.Close()
	if _, err := io.Copy(dst, p.r); !errors.Is(err, os.ErrDeadlineExceeded) {
		return err
	}
	p.r.SetReadDeadline(time.Now().Add(time.Second))
	rest, _ := io.ReadAll(io.LimitReader(p.r, pipeLimit))
	_, err := io.Copy(dst, bytes.NewReader(rest))
	return err
}

// finish waits for the last of the output, once the tree has been killed.
// Windows has no deadlines on these pipes, but there nothing leaves the tree.
func (rs relays) finish() (err error) {
	for _, p := range rs {
		p.w.Close()
		p.r.SetReadDeadline(time.Now())
	}
	for _, p := range rs {
		err = errors.Join(err, <-p.copied)
	}
	return err
}
