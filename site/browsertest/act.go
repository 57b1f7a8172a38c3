package browsertest

import (
	"context"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// Run runs any chromedp action. What names it, if it fails.
func Run[T any](p *Page, what string, action chromedp.Action[T]) T {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	if err != nil {
		p.t.Fatalf("%s: %v", what, err)
	}
	return result
}

// Call sends any command of the DevTools protocol.
func Call[P, R any](p *Page, command cdp.Command[P, R], params P) R {
	p.t.Helper()
	return Run(p, command.Method, func(ctx context.Context, tab *chromedp.Target) (R, error) {
		return cdp.Call(ctx, tab, command, params)
	})
}

// Eval returns the value of some JavaScript, or of the promise that it gives.
func Eval[T any](p *Page, script string) T {
	p.t.Helper()
	return Run(p, script[:min(len(script), 500)], chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
}

// Do runs some JavaScript for its effect.
func (p *Page) Do(script string) {
	p.t.Helper()
	Eval[chromedp.Void](p, script)
}

// Leave is Do for a script that takes the tab to another document. That may get
// there before the script's answer is back, so follow it with a Wait.
func (p *Page) Leave(script string) {
	p.t.Helper()
	Run(p, script, chromedp.Func(func(ctx context.Context, tab *chromedp.Target) error {
		_, err := chromedp.Evaluate[chromedp.Void](script)(ctx, tab)
		if err != nil && strings.Contains(err.Error(), "target navigated or closed") {
			return nil
		}
		return err
	}))
}

// Wait waits until a JavaScript expression is truthy, on this page or on one
// that the tab is on its way to.
func (p *Page) Wait(condition string) {
	p.t.Helper()
	Run(p, "waiting for "+condition, chromedp.Func(func(ctx context.Context, tab *chromedp.Target) error {
		for tick := time.Tick(10 * time.Millisecond); ; <-tick {
			// An error may only mean that the page is between documents.
			met, err := chromedp.Evaluate[bool]("!!("+condition+")")(ctx, tab)
			if met || ctx.Err() != nil {
				return err
			}
		}
	}))
}

// Go loads an address.
func (p *Page) Go(address string) {
	p.t.Helper()
	Run(p, "opening "+address, chromedp.Navigate(address))
}

// Press presses each key in turn. Package chromedp/kb names the special ones.
// A character is typed even if the page prevents its key's default action.
func (p *Page) Press(keys string, held ...chromedp.Modifier) {
	p.t.Helper()
	Run(p, "pressing "+keys, chromedp.KeyEvent(keys, chromedp.KeyModifiers(held...)))
}

// Click clicks the first match of a CSS selector, once it is visible.
func (p *Page) Click(selector string) {
	p.t.Helper()
	Run(p, "clicking "+selector, chromedp.Click(chromedp.CSS(selector)))
}

// Resize sets the size of the window, in CSS pixels.
func (p *Page) Resize(width, height int64) {
	p.t.Helper()
	Run(p, "resizing", chromedp.EmulateViewport(width, height))
}

// SetDark sets the colour scheme that the system prefers.
func (p *Page) SetDark(dark bool) {
	p.t.Helper()
	scheme := &emulation.MediaFeature{Name: "prefers-color-scheme", Value: "light"}
	if dark {
		scheme.Value = "dark"
	}
	Call(p, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{scheme}})
}
