package looptolog_test

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/looptolog/internal/scenario"
	"example.com/looptolog/internal/scenario/labs"
	"example.com/looptolog/internal/scenario/scenariotest"
	"example.com/looptolog/site/markup"
)

// views gives, for each lab, a script and the panels that it must end on, and
// the beginning and the repeated line of a script that is too large to draw.
var views = map[string]struct {
	script, panels string
	head, line     string
}{
	"reactor": {"timer a\ntimer b\nidle i\nstart a 9\nstart b 5\nclose i\nbusy 2",
		"phases pending idle prepare poll check closing timers\nmilliseconds clock=2 loop's_now=0 could_sleep=0\n" +
			"timer_heap b=5/1 a=9/1\nhandles timer=a/1 timer=b/1 idle=i/4\n", "", "timer t@\nstart t@ 5\n"},
	"refcount": {"async a\nasync b\ntimer c\nunref b\nclose c",
		"holds a=active,_ref/2 b=active,_unref/3 c=closing,_ref/4\nledger active,_ref=1 closing=1 alive?=yes\n", "", "async a@\n"},
	"handles": {"register\nregister\nname :00000002 db\nlookup :00000006",
		"slots 0=. 1=1 2=2 ^3=.\ncursor next_id_to_try=3\nnames db=2\nlookup wants=6 in_slot=2 which_has=2\n", "register\n", "name :00000001 n@\n"},
	"monitor": {"worker a\nworker b\nbegin a 1 2\nbegin b 1 2\nwait 240\nend b\nbegin b 1 2",
		"version_now a=1/3 b=3/1\nat_the_last_check a=1/4 b=1/4\nmonitor naps_since_then=2\n", "worker a\nworker b\nworker c\nworker d\n", "begin a 1 2\nend a\n"},
	"pool": {"pool 1 1\ntry a 5 fails\ntry b 5\ntry c 5\ncancel b",
		"waiting_to_submit\nqueue\nworkers w1=.\ncounts free_places=2 accepted=2 succeeded=0 failed=1 cancelled=1\n", "pool 1 9000\n", "submit t@ 5\n"},
	"consumer": {"order key\ncommit 1\ntakes b 50\nappend 0 a b c b\nstart\nrun 9",
		"p0 0=a/2 ^1=b/1 2=c/3 3=b 4=.\nlanes p0_b=1_3/1\noffsets p0_mark=1 p0_stored=1\n", "order key\n", "append 0 k@\n"},
	"actors": {"service a 5\nservice b 5\nsend a 2\nkill b",
		"mailboxes a=0\nglobal_queue\nworkers w0=.\n", "workers" + strings.Repeat(" 0", 32) + "\nservice a 1\nsend a 10000\n", ""},
}

// eachView runs a check for every chapter that has a view.
func eachView(t *testing.T, check func(*testing.T, chapter)) {
	eachChapter(t, func(t *testing.T, c chapter) {
		if labs.Players[c.name] != nil {
			check(t, c)
		}
	})
}

// details returns what follows the verb in each detail that has it.
func details(trace scenario.Trace, verb string) (all [][]string) {
	for _, e := range trace {
		if e.Detail && e.Words[0] == verb {
			all = append(all, e.Words[1:])
		}
	}
	return all
}

// lastPanels gives a line to each panel, as the trace leaves it.
func lastPanels(trace scenario.Trace) string {
	var names, lines []string
	for _, show := range details(trace, "show") {
		if !slices.Contains(names, show[1]) {
			names, lines = append(names, show[1]), append(lines, "")
		}
		lines[slices.Index(names, show[1])] = strings.Join(show[1:], " ") + "\n"
	}
	return strings.Join(lines, "")
}

func TestEveryFunctionThatALabNamesIsDeclared(t *testing.T) {
	eachView(t, func(t *testing.T, c chapter) {
		symbols := make(map[string]bool)
		for _, name := range scenariotest.Names(t, path.Join(c.Dir(), "testdata")) {
			for _, at := range details(scenariotest.Play(t, labs.Players[c.name], scenariotest.Read(t, name+".txt")), "at") {
				symbols[at[0]] = true
			}
		}
		if len(symbols) == 0 {
			t.Error("the lab never says which function is at work")
		}
		for symbol := range symbols {
			ref := markup.ParseRef(symbol)
			if _, err := c.book.Code.Lookup(path.Join(c.Dir(), ref.Place), ref.Name); err != nil {
				t.Errorf("the lab is at %q: %v", symbol, err)
			}
		}
	})
}

func TestALabShowsTheStateOfItsPiece(t *testing.T) {
	for name := range labs.Players {
		t.Run(name, func(t *testing.T) {
			v := views[name]
			scenariotest.Compare(t, lastPanels(scenariotest.Play(t, labs.Players[name], v.script)), v.panels)
		})
	}
}

func TestALabStopsDrawingAHugeScript(t *testing.T) {
	for name, v := range views {
		script := []string{v.head}
		for i := range 4900 {
			script = append(script, strings.ReplaceAll(v.line, "@", strconv.Itoa(i)))
		}
		trace := scenariotest.Play(t, labs.Players[name], strings.Join(script, ""))
		if panels := lastPanels(trace); strings.Count(panels, "too_much_to_draw") != strings.Count(v.panels, "\n") {
			t.Errorf("%s: every panel should have given up, and they end as\n%.400s", name, panels)
		}
	}
}

func TestEveryLabAsksForPredictions(t *testing.T) {
	eachView(t, func(t *testing.T, c chapter) {
		asked := 0
		for _, lab := range c.Labs {
			for _, p := range lab.Presets {
				if strings.Contains(p.Predict, "?") && p.Title != path.Base(p.Path) {
					asked++
				}
			}
		}
		if asked < 3 {
			t.Errorf("%d presets have a title and a question, and 3 should", asked)
		}
	})
}
