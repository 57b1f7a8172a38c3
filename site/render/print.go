package render

import (
	"bytes"
	"fmt"
	"html"
	"net/url"
	"path"
	"strings"

	"example.com/looptolog/site/internal/parallel"
	"example.com/looptolog/site/resolve"
	"example.com/looptolog/site/route"
	"example.com/looptolog/site/theme"
)

// unprinted are the starts of the elements that the print version leaves out.
var unprinted = []string{`<details class="help"`, `<label class="fold"`, `<div class="lab"`, `<nav `, `<button`, `<script`, `<template`}

// printPage renders the front page and the chapters as one page. It is made from
// their finished pages, which takes a fraction of the time of rendering them.
func (s *site) printPage(plan Plan) ([]byte, error) {
	pages := s.pages[:1+len(s.Chapters)]
	leaves := make(map[string]string)
	for i, p := range pages {
		leaves[route.Page(p.Path)] = fmt.Sprint("page:", i)
	}
	nav := newPage(strings.TrimSuffix(route.Print, ".html"))
	for i, c := range s.Chapters {
		nav.printf(`<a class="chapter" href="#page:%d"><b>%s</b>%s</a>`+"\n", i+1, number(c), c.Title)
	}

	mains := parallel.Map(pages, func(p *resolve.Page) []byte {
		page, _ := plan.File(route.Page(p.Path)) // which reports its own error
		_, main, _ := theme.Cut(page)
		return main
	})
	var frame bytes.Buffer
	err := theme.Write(&frame, theme.Frame{Book: s.Front.Title, Title: "Print version", Kind: "prose whole", Nav: nav.html()}, nil)
	before, _, after := theme.Cut(frame.Bytes())
	size := frame.Len()
	for _, main := range mains {
		size += len(main)
	}
	out := append(make([]byte, 0, size), before...)
	for i, p := range pages {
		l := leaf{route.Page(p.Path), leaves, out}
		out = l.bind(mains[i])
	}
	return append(out, after...), err
}

// A leaf is one page on its way into the print version.
type leaf struct {
	name   string
	leaves map[string]string // the id at which each printed page starts
	out    []byte            // the print version so far
}

// bind returns the print version with a page's main matter added. The HTML is
// this package's own, in which every "<" starts a tag and the next ">" ends it.
func (l *leaf) bind(main []byte) []byte {
	l.out = fmt.Appendf(l.out, `<div class="leaf" id="%s"></div>`+"\n", l.leaves[l.name])
	inCode := false
	for {
		text, tag, rest := nextTag(main)
		l.out, main = append(l.out, text...), rest
		switch {
		case tag == nil:
			return l.out
		case starts(tag, "</a>") || starts(tag, "<a "):
			if !inCode { // where links would be most of the page's weight
				l.retarget(tag)
			}
		case len(tag) <= len("</b>") || starts(tag, "<span class") || starts(tag, "</span"): // most tags, and none with an address
			l.out = append(l.out, tag...)
		case starts(tag, "<pre") || starts(tag, "</pre"):
			inCode = tag[1] != '/'
			l.retarget(tag)
		case isUnprinted(tag):
			main = afterElement(tag, main)
		case starts(tag, `<details class="exercise"`) || starts(tag, `<details class="data"`):
			l.retarget(tag[:len(tag)-1])
			l.out = append(l.out, " open>"...)
		default:
			l.retarget(tag)
		}
	}
}

// starts reports whether a tag starts with a prefix.
func starts(tag []byte, prefix string) bool {
	return len(tag) >= len(prefix) && string(tag[:len(prefix)]) == prefix
}

// isUnprinted reports whether a tag starts an element that is left out.
func isUnprinted(tag []byte) bool {
	for _, prefix := range unprinted {
		if starts(tag, prefix) {
			return true
		}
	}
	return false
}

// nextTag cuts HTML around its first tag, which is nil if it has none.
func nextTag(html []byte) (text, tag, rest []byte) {
	start := bytes.IndexByte(html, '<')
	if start < 0 {
		return html, nil, nil
	}
	end := start + bytes.IndexByte(html[start:], '>') + 1
	return html[:start], html[start:end], html[end:]
}

// afterElement returns what follows the end of the element that a tag has begun.
func afterElement(start, rest []byte) []byte {
	name := string(start[1:bytes.IndexAny(start, " >")])
	for depth := 1; depth > 0 && rest != nil; {
		var tag []byte
		if _, tag, rest = nextTag(rest); starts(tag, "</"+name+">") {
			depth--
		} else if starts(tag, "<"+name) {
			depth++
		}
	}
	return rest
}

// retarget writes a tag, with its id made unique and its address put right.
func (l *leaf) retarget(tag []byte) {
	for {
		before, after, ok := bytes.Cut(tag, []byte(`="`))
		if l.out = append(l.out, before...); !ok {
			return
		}
		var value []byte
		value, tag, _ = bytes.Cut(after, []byte(`"`))
		l.out = append(l.out, `="`...)
		switch string(before[bytes.LastIndexByte(before, ' ')+1:]) {
		case "id", "for", "aria-labelledby", "aria-describedby":
			l.out = fmt.Appendf(l.out, "%s:%s", l.leaves[l.name], value)
		case "href", "src":
			l.out = append(l.out, l.address(string(value))...)
		default:
			l.out = append(l.out, value...)
		}
		l.out = append(l.out, '"')
	}
}

// address returns where an escaped address in the leaf leads from the print
// version: within it, if it has the page.
func (l *leaf) address(escaped string) string {
	u, err := url.Parse(html.UnescapeString(escaped))
	if err != nil || u.Scheme != "" {
		return escaped
	}
	to := route.Target{File: l.name, Fragment: u.Fragment}
	if u.Path != "" {
		to.File = path.Join(path.Dir(l.name), u.Path)
	}
	if id, printed := l.leaves[to.File]; printed {
		to = route.Target{File: route.Print, Fragment: strings.TrimSuffix(id+":"+u.Fragment, ":")}
	}
	return html.EscapeString(to.From(route.Print))
}
