package carry_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/looptolog/internal/gosrc"
	"example.com/looptolog/workshop/carry"
)

const book = `package p

type T struct {
	a int
}

func F() {
	println("f")
}

func G() {
	println("g")
}
`

var code = gosrc.Files{"p/p.go": []byte(book)}

// change makes a change from pairs of old and new text.
func change(name string, pairs ...string) carry.Change {
	after := strings.NewReplacer(pairs...).Replace(book)
	return carry.Change{Name: name, Before: code, After: gosrc.Files{"p/p.go": []byte(after)}}
}

func TestFieldsHelpersFilesAndImportsAreCarried(t *testing.T) {
	one := change("one", "package p", "package p\nimport \"container/list\"", "a int", "a     int\nqueue list.List", `println("f")`, "help()")
	one.After["p/mine.go"] = []byte("package p\nimport r \"math/rand/v2\"\nfunc help() { r.Int() }\n")
	got, clashes := carry.Onto(code, one, change("two", "a int", "a int\nb bool", `"g"`, `"mine"`))
	if len(clashes) > 0 {
		t.Fatal(clashes)
	}
	text := strings.Join(strings.Fields(string(got["p/p.go"])+string(got["p/mine.go"])), " ")
	for _, want := range []string{`import "container/list"`, "{ a int queue list.List b bool }", "F() { help() }", `"mine"`, `import r "math/rand/v2" func help()`} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from %s", want, text)
		}
	}
}

func TestAClashIsNamedAndItsChangeLeftOut(t *testing.T) {
	for symbol, c := range map[string][3]string{
		"F":    {`"f"`, `"1"`, `"2"`},
		"T":    {"a int", "a int\nb int", "a int\nb bool"},
		"help": {"package p", "package p\nfunc help() {}", "package p\nfunc help(int) {}"},
	} {
		got, clashes := carry.Onto(code, change("one", c[0], c[1]), change("two", c[0], c[2], `"g"`, `"half"`))
		if want := "[two clashes with one over p:" + symbol + "]"; fmt.Sprint(clashes) != want {
			t.Errorf("the clashes are %v, want %s", clashes, want)
		}
		if strings.Contains(string(got["p/p.go"]), "half") {
			t.Errorf("half of the change that clashed over %s was carried", symbol)
		}
	}
}

func TestManyEditsToOneFileKeepTheirPlaces(t *testing.T) {
	var helpers string
	for i := range 3000 {
		helpers += fmt.Sprintf("\nfunc h%d() {}\n", i)
	}
	c := change("one", "a int", "a, b int", "func F() {\n\tprintln(\"f\")\n}\n\n", "", `"g"`, `"longer"`)
	c.After["p/p.go"] = append(c.After["p/p.go"], helpers...)
	c.After["p/mine.go"] = []byte("package p\n" + strings.ReplaceAll(helpers, " h", " m"))
	got, clashes := carry.Onto(code, c)
	for name, want := range c.After {
		if string(got[name]) != string(want) {
			t.Errorf("%s is %.200q (clashes: %v), want %.200q", name, got[name], clashes, want)
		}
	}
}
