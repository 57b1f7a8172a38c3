// Package preview serves a book while it is being written. It builds the book
// again at each save, and tells every open page what became of it.
package preview

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"example.com/looptolog/internal/home"
	"example.com/looptolog/site/labs"
	"example.com/looptolog/site/load"
	"example.com/looptolog/site/render"
	"example.com/looptolog/site/resolve"
	"example.com/looptolog/site/route"
)

// A Preview is a book to be served.
type Preview struct {
	Book *home.Book
	Labs bool      // whether to compile them
	Log  io.Writer // gets a line for each build, or its problems

	// Write, if set, is given the whole site after each good build.
	Write func(render.Files) error

	files *watched
	memo  *load.Memo
	epoch string // changes whenever anything but prose does
	now   atomic.Pointer[edition]

	compiling sync.Mutex
	compiler  labs.Compiler
}

// An edition is the outcome of a build.
type edition struct {
	site     render.Plan // the last good one; nil if there has been none
	labs     func() (render.Files, error)
	epoch    string // changes with what the site's pages load
	problems string
	outdated chan struct{} // closed when there is a newer edition
}

// Serve serves the book until ctx ends, and closes the listener.
func (p *Preview) Serve(ctx context.Context, l net.Listener) error {
	p.files = newWatched(p.Book.FS, p.Book.Root)
	p.compiler = labs.Compiler{Book: &home.Book{FS: p.files, Root: p.Book.Root}, Progress: p.Log}
	p.forget()
	p.now.Store(&edition{labs: noLabs, outdated: make(chan struct{})})
	p.build("Built the book")

	ctx, stop := context.WithCancel(ctx)
	server := &http.Server{Handler: p.handler(ctx), ReadHeaderTimeout: time.Minute}
	var err error
	var helpers sync.WaitGroup
	helpers.Go(func() { p.finishEach(ctx) })
	helpers.Go(func() {
		err = server.Serve(l)
		stop()
	})
	for changed := p.files.await(ctx); changed != nil; changed = p.files.await(ctx) {
		if slices.ContainsFunc(changed, func(name string) bool { return !route.IsProse(name) }) {
			p.forget()
		}
		p.build("Rebuilt for " + strings.Join(changed[:min(len(changed), 3)], ", "))
	}
	server.Close()
	if helpers.Wait(); err != http.ErrServerClosed {
		return err
	}
	return nil
}

// forget drops all that is kept from one edit of the prose to the next.
func (p *Preview) forget() { p.memo, p.epoch = new(load.Memo), rand.Text() }

// build makes a new edition. Its pages are rendered when they are asked for.
func (p *Preview) build(what string) {
	e, err := p.read()
	if err != nil {
		for !p.fail(p.now.Load(), err) { // which the slow part of the last build may be replacing
		}
		return
	}
	close(p.now.Swap(e).outdated)
	fmt.Fprintf(p.Log, "%s %s\n", time.Now().Format(time.TimeOnly), what)
}

// read reads the book as it now stands.
func (p *Preview) read() (*edition, error) {
	loaded, err := p.memo.Load(p.files)
	if err != nil {
		return nil, err
	}
	book, err := resolve.Resolve(loaded)
	if err != nil {
		return nil, err
	}
	site, err := render.NewPlan(book)
	if err != nil {
		return nil, err
	}
	e := &edition{site: site, labs: noLabs, epoch: p.epoch, outdated: make(chan struct{})}
	if p.Labs {
		p.addLabs(e, book)
	}
	return e, nil
}

// fail shows an error over an edition's site, if that is still the current one.
func (p *Preview) fail(last *edition, err error) bool {
	e := *last
	e.problems, e.outdated = err.Error(), make(chan struct{})
	if !p.now.CompareAndSwap(last, &e) {
		return false
	}
	close(last.outdated)
	fmt.Fprintf(p.Log, "%s The build failed:\n%v\n", time.Now().Format(time.TimeOnly), err)
	return true
}
