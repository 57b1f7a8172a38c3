package main

import (
	"context"
	"fmt"
	"io"

	"example.com/looptolog/internal/home"
	"example.com/looptolog/site/preview"
	"example.com/looptolog/site/render"
	"example.com/looptolog/site/write"
)

// serve previews a book until ctx ends. It writes the site only if out is set.
func serve(ctx context.Context, book *home.Book, out, address string, withLabs bool, stdout io.Writer) error {
	l, err := preview.Listen(address)
	if err != nil {
		return fmt.Errorf("site: %w", err)
	}
	p := preview.Preview{Book: book, Labs: withLabs, Log: stdout}
	if out != "" {
		p.Write = func(files render.Files) error {
			if err := write.Site(out, files); err != nil {
				return fmt.Errorf("site: cannot write to %s: %w", out, err)
			}
			return nil
		}
	}
	fmt.Fprintf(stdout, "Serving %s. Ctrl+C stops.\nTo read it, open this in a browser:\n\n    http://%s/\n\n", book, l.Addr())
	return p.Serve(ctx, l)
}
