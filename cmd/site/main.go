// Command site builds the book into a static site.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"

	"example.com/looptolog"
	"example.com/looptolog/internal/home"
	"example.com/looptolog/site"
	"example.com/looptolog/site/labs"
	"example.com/looptolog/site/preview"
	"example.com/looptolog/site/route"
	"example.com/looptolog/site/write"
)

const usage = `usage: site [-root DIR] [-out DIR] [-labs=false] [-serve [-listen ADDR]]

Builds a book of Markdown and Go into a site that opens straight from the disk,
and prints the address to open.

  -root DIR  the book: a folder that has chapters/README.md. The default is the
             book that you are standing in, or else the copy built into this
             program.
  -out DIR   where to write the site. The default is site/public in the book's
             folder, or in this one for the built-in copy. Files there that this
             program did not write are never replaced or deleted.
  -labs=false
             leave out the labs, which need Go to compile them for the browser.
  -serve     show the book in a browser, and again at every save. Nothing is
             written unless -out is given.
  -listen ADDR
             the loopback address for -serve. The default is ` + preview.DefaultAddress + `;
             port 0 takes any that is free.

Examples:

  site                         build Loop to Log, or the book that you are in
  site -serve                  write with the page beside you
  site -root notes -out www    build another book, into another folder

A build that finds problems lists them all, writes nothing and exits with 1.
docs/authoring.md, which is also a page of the site, says how to write a book.
`

func main() {
	// A build keeps much of what it allocates, so collecting a small heap only
	// wastes time. The first collection is put off from 4 MB to 112, the second
	// until what is left has tripled, and the rest hold a huge book's peak down.
	paceCollector([]int{2800, 200, 75})
	os.Exit(run(os.Args[1:], os.Stdout, os.Stderr))
}

// paceCollector sets by what percentage the heap grows before each collection
// in turn. The last holds from then on.
func paceCollector(percents []int) {
	debug.SetGCPercent(percents[0])
	if len(percents) > 1 {
		runtime.AddCleanup(new([64]byte), paceCollector, percents[1:])
	}
}

// run is the whole command. It returns the exit status.
func run(args []string, stdout, stderr io.Writer) int {
	flags := flag.NewFlagSet("site", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.Usage = func() {} // asked for, it goes to stdout
	root, out := flags.String("root", "", ""), flags.String("out", "", "")
	withLabs := flags.Bool("labs", true, "")
	live, listen := flags.Bool("serve", false, ""), flags.String("listen", "", "")
	switch err := flags.Parse(args); {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprint(stdout, usage)
		return 0
	case err != nil:
		fmt.Fprint(stderr, usage)
		return 2
	case flags.NArg() > 0:
		fmt.Fprintf(stderr, "site: unexpected argument %q\n%s", flags.Arg(0), usage)
		return 2
	case *listen != "" && !*live:
		fmt.Fprintf(stderr, "site: -listen needs -serve\n%s", usage)
		return 2
	}

	here, _ := os.Getwd() // without one, there is only the built-in book
	book, err := home.Open(*root, here, looptolog.Book)
	if err != nil {
		fmt.Fprintln(stderr, "site:", err)
		return 1
	}
	defer book.Close()
	if *live {
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		err = serve(ctx, book, *out, cmp.Or(*listen, preview.DefaultAddress), *withLabs, stdout)
	} else {
		err = build(book, cmp.Or(*out, filepath.Join(book.Root, "site", "public")), *withLabs, stdout, stderr)
	}
	if err != nil {
		fmt.Fprintln(stderr, err)
		return 1
	}
	return 0
}

// build builds a book, and says where to find it.
func build(book *home.Book, out string, withLabs bool, stdout, stderr io.Writer) error {
	var compiler *labs.Compiler
	if withLabs {
		compiler = &labs.Compiler{Book: book, Progress: stderr}
	}
	files, err := site.BuildWithLabs(book.FS, compiler)
	if err != nil {
		return fmt.Errorf("%w\nsite: cannot build %s; nothing was written", err, book)
	}
	out, err = filepath.Abs(out)
	if err == nil {
		err = write.Site(out, files)
	}
	if err != nil {
		return fmt.Errorf("site: cannot write to %s: %w", out, err)
	}

	front := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(filepath.Join(out, route.Front)), "/")}
	_, err = fmt.Fprintf(stdout, "The book is in %s (%d files).\nTo read it, open this in a browser:\n\n    %s\n", out, len(files), &front)
	return err
}
