package site_test

import "testing"

func TestDirectives(t *testing.T) {
	renders(t, map[string]rendering{
		"code is labelled and linked": {"{{code Loop.Run}}", []string{
			`<a href="a.go.html#L13">chapters/a/a.go</a>`, "// Run runs.",
			`<a href="a.go.html#L9">Turns</a>`, `<a href="../../lib/lib.go.html#L3">Help</a>`, "!struct"}},
		"code of a field":           {"{{code Loop.Turns}}", []string{"// Turns counts.", "!struct"}},
		"code of a group":           {"{{code Green}}", []string{"Red = "}},
		"code from another folder":  {"{{code ../../lib:Help}}", []string{">lib/lib.go</a>"}},
		"code from a file":          {"{{code a.go:Loop}}", []string{"// A Loop goes round"}},
		"example":                   {"{{example ExampleLoop}}", []string{"&#34;turn&#34;", "<code>turned &lt;once&gt;\n</code>", "go test -v -run ExampleLoop ./chapters/a", "!Output:"}},
		"output on a line of code":  {"{{example Example_short}}", []string{"&#34;brief&#34;", "<code>brief\n</code>"}},
		"output alone":              {"{{output ExampleLoop}}", []string{"turned &lt;once&gt;", "!println"}},
		"scenario":                  {"{{scenario testdata/s.txt}}", []string{`<i># a script</i>`, "0 fired t", "go run ./cmd/lab a chapters/a/testdata/s.txt"}},
		"file":                      {"{{file c.json}}", []string{">chapters/a/c.json<", `<span class="m">1</span>`}},
		"figure":                    {"{{figure f.fig}}\nOne *two*\nthree.\n\nAfter.", []string{"<svg", ">Left<", `href="a.go.html#L7"`, "<b>Figure 1.1</b> One <em>two</em>\nthree.</figcaption>", "<p>After."}},
		"figures of traces":         {"{{figure timeline testdata/s.v.trace t}}\n{{figure phases testdata/s.v.trace poll}}", []string{">busy<", ">poll<", "Figure 1.2"}},
		"table keeps its own links": {"{{table ../../docs/d.md#costs}}", []string{`<a href="../../docs/d.html#doc">up</a>`, `<td align="right">7</td>`}},
		"chart": {"{{chart ../../docs/speed.md#speed \"Tu\"}}\nIts *cost*.", []string{
			">old<tspan", "goal: 5×, missed", "!>new<tspan", "<b>Figure 1.1</b> Its <em>cost</em>.</figcaption>",
			`<details class="data"><summary>The figures</summary>`, "<td>new</td>"}},
		"core":               {"{{core a.go}}", []string{`The core, 18 lines</b> <a href="a.go.html">a.go</a>`}},
		"in a list":          {"- Item\n  {{code Loop.Run}}", []string{"// Run runs."}},
		"in code it is text": {"´{{code X}}´\n\n´´´\n{{code Y}}\n´´´\n\n\\{{code Z}}", []string{"{{code X}}", "{{code Y}}", "<p>{{code Z}}"}},
	})
}

func TestAnExamplesCommandRunsThatOneAlone(t *testing.T) {
	longer := book{"chapters/a/more_test.go": "package a\n\nfunc ExampleLoop_Run() {\n\t// Output: more\n}\n"}
	has(t, build(t, chapter("{{output ExampleLoop}}").with(longer)), "chapters/a/index.html", "-run &#34;ExampleLoop$&#34; ./chapters/a")
}

func TestAChartsTableIsOpenInPrintAndBlamedWhereItStands(t *testing.T) {
	charted := chapter("{{chart ../../docs/speed.md#speed}}")
	has(t, build(t, charted), "print.html", `<details class="data" open>`)
	fails(t, charted.with(book{"docs/speed.md": sample["docs/speed.md"] + "| | | odd | 2 ms |\n"}),
		"docs/speed.md:7: 1 s and 2 ms share a scale, so they need the same unit")
	fails(t, chapter("{{chart ../../docs/d.md#costs}}"),
		"docs/d.md:5: a chart needs a table with the columns Work | Ours | Peer | Theirs | Ratio | Goal")
}

func TestNameDeclaredTwice(t *testing.T) {
	twins := book{
		"chapters/a/p_darwin.go":  "package a\n\nfunc poll() {}\nfunc wake() {}\n",
		"chapters/a/p_linux.go":   "package a\n\nfunc poll() {}\n",
		"chapters/a/p_windows.go": "package a\n\nfunc poll() {}\nfunc wake() {}\n",
	}
	has(t, build(t, chapter("[´poll´] [´p_windows.go:wake´]").with(twins)), page,
		`href="p_linux.go.html#L3"`, `href="p_windows.go.html#L4"`)
	fails(t, chapter("{{code wake}}").with(twins),
		prose+`:1: "wake" is declared at both chapters/a/p_darwin.go:4 and chapters/a/p_windows.go:4; put the file first, as in p_darwin.go:wake`)
}
