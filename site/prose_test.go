package site_test

import "testing"

func TestProse(t *testing.T) {
	renders(t, map[string]rendering{
		"symbol":            {"[´Loop.Run´]", []string{`<a class="symbol" href="a.go.html#L13"><code>Loop.Run</code></a>`}},
		"symbol elsewhere":  {"[´../../lib:Help´]", []string{`href="../../lib/lib.go.html#L3"><code>Help</code>`}},
		"code as link text": {"[´x´](a.go) [´y´]\n\n[´y´]: a.go#Red", []string{`<a href="a.go.html"><code>x`, `<a href="a.go.html#L16"><code>y`}},
		"plain brackets":    {`\[´x´] a[i]\[j] \[^a-z] [sic]`, []string{"[<code>x</code>] a[i][j] [^a-z] [sic]"}},
		"links to prose":    {"[a](../README.md) [b](..#part-one) [c](../../docs/d.md \"T\")", []string{`"../../index.html">a`, `"../../index.html#part-one">b`, `"../../docs/d.html" title="T">c`}},
		"links outside":     {"[a](https://x.org/?a=1&b=2) [b](https://x.org/9%/) [c](mailto:a@x.org)", []string{`"https://x.org/?a=1&amp;b=2"`, `"https://x.org/9%25/"`, `"mailto:a@x.org"`}},
		"aside":             {"> [!NOTE] A *title*\n> Body.", []string{`<aside role="note"><p class="title">A <em>title</em></p>`, "<p>Body."}},
		"untitled aside":    {"> [!WARNING]\n> Body.", []string{`<p class="title">Warning</p>`}},
		"quotation":         {"> Said.", []string{"<blockquote><p>Said.", "!<aside"}},
		"footnotes in order of use": {"A![^y] b[^x] c[^y]\n\n[^x]: X.\n[^y]: Y.\n\nLast.", []string{
			`A!<sup id="fnref:1">`, `<sup id="fnref1:1">`, `href="#fnref1:1"`, "Last.</p>\n<div class=\"footnotes", "<li id=\"fn:2\">\n<p>X."}},
		"footnote":           {"A[^x] b[^x].\n\n[^x]: See [´Loop´].", []string{`href="#fn:1"`, `<li id="fn:1">`, "<code>Loop</code>"}},
		"fences":             {"´´´Go\nfunc f()\n´´´\n´´´py\ndef g(): pass\n´´´\n´´´nonesuch\nif <\n´´´", []string{`<b>func</b>`, `<b>def</b>`, "<code>if &lt;\n"}},
		"HTML is text":       {"<b>x</b> <!-- one -->\n\n<!--\ntwo\n-->\n\n<!-- three --> kept", []string{"&lt;b&gt;x&lt;/b&gt;", "kept", "!one -", "!two", "!three"}},
		"quotes, not dashes": {`"it's" --flag ./...`, []string{"“it’s” --flag ./..."}},
		"break before marks": {"one\n*two*\nthree\n´four´", []string{"one\n<em>two</em>\nthree\n<code>four"}},
		"break in CJK":       {"事件\n循环\n\n이벤트\n루프", []string{"事件循环", "이벤트\n루프"}},
		"CJK emphasis":       {"这是**“重点”**的话，**注意：**这里", []string{"<strong>“重点”</strong>的", "<strong>注意：</strong>这"}},
		"headings in any script": {"## 事件循环\n## 定时器\n## Цикл\n## Café au lait\n## ?!", []string{
			`id="事件循环"`, `id="定时器"`, `id="цикл"`, `id="café-au-lait"`, `id="section"`}},
		"equal headings":     {"## A\n## A\n## A 1\n## A", []string{`id="a"`, `id="a-1"`, `id="a-1-1"`, `id="a-2"`}},
		"decomposed accents": {"## Cafe\u0301\n## Café\n[x](#café) [y](#cafe\u0301-1)", []string{`"#caf%C3%A9">x`, `"#caf%C3%A9-1">y`}},
	})
}
