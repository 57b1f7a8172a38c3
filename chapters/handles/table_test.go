package handles_test

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"go.uber.org/goleak"

	"example.com/looptolog/chapters/handles"
	"example.com/looptolog/chapters/handles/lab"
	"example.com/looptolog/internal/expect"
	"example.com/looptolog/internal/scenario/scenariotest"
)

var full = flag.Bool("full", false, "fill a table of all 16 million ids, which takes 2 GB")

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestScenarios(t *testing.T) {
	expect.Sweep(t)
	scenariotest.Golden(t, "testdata", lab.Play)
}

// ignore is a destructor with nothing to do.
func ignore[T any](T) {}

// register adds a value that must be accepted.
func register[T any](t *testing.T, table *handles.Table[T], value T) handles.Handle {
	h, err := table.Register(value, nil)
	if err != nil {
		t.Helper()
		t.Fatalf("registering %v: %v", value, err)
	}
	return h
}

// wantValues checks that a table has these values, each in its slot, and no others.
func wantValues(t *testing.T, table *handles.Table[int], want map[handles.Handle]int) {
	t.Helper()
	bySlot, _ := table.Layout()
	for h, value := range want {
		if got, ok := table.Lookup(h); !ok || got != value || bySlot[int(h.ID())%len(bySlot)] != h {
			t.Fatalf("%v gives %d, %t; it should give %d, from the slot of its low bits in %v", h, got, ok, value, bySlot)
		}
	}
	if taken := slices.DeleteFunc(bySlot, func(h handles.Handle) bool { return h == 0 }); len(taken) != len(want) {
		t.Fatalf("the table has %v, and should have only %v", taken, want)
	}
}

func TestATableAnswersOnlyForItsNode(t *testing.T) {
	for _, node := range []uint8{0, 1, 255} {
		table := handles.New(node, ignore[int])
		base := handles.Handle(node) << 24
		table.Seek(base + handles.MaxID)
		for _, id := range []uint32{handles.MaxID, 1, 2, 4} { // 3 shares a slot with the last id
			h := register(t, table, 7)
			if h.Node() != node || h.ID() != id {
				t.Errorf("node %d issued %v; want id %x, with the node unchanged by the wrap", node, h, id)
			}
			for _, other := range []handles.Handle{0, base, h ^ 1<<24, h ^ 1<<31, h ^ 1<<23} {
				_, found := table.Lookup(other)
				_, grabbed := table.Grab(other)
				if found || grabbed || table.Retire(other) || !errors.Is(table.Name(other, "a"), handles.ErrMissing) {
					t.Errorf("%v was taken for %v; all 32 bits must be compared", other, h)
				}
			}
		}
	}
}

// skynet's pull request 1574: a table can have to grow while it has holes. Here
// is every pattern of holes in 8 slots, with every cursor near the wrap.
func TestGrowthAtTheWrapKeepsEveryEntry(t *testing.T) {
	for holes := range expect.Rounds(1 << 8) {
		for back := range handles.Handle(9) {
			table, want := handles.New(0, ignore[int]), map[handles.Handle]int{}
			for i := range 8 {
				want[register(t, table, i)] = i
			}
			for h := range want {
				if holes>>(h%8)&1 == 1 {
					table.Retire(h)
					delete(want, h)
				}
			}
			table.Seek(handles.MaxID - back)
			for i := range 10 {
				h := register(t, table, 8+i)
				if _, live := want[h]; live || h.ID() == 0 {
					t.Fatalf("holes %08b, cursor %d from the end: %v is not free to be issued", holes, back, h)
				}
				want[h] = 8 + i
				wantValues(t, table, want)
			}
		}
	}
}

func TestAFullTableRefusesAndRecovers(t *testing.T) {
	widths := []int{2, 3, 10}
	if *full {
		widths = append(widths, 24)
	}
	for _, bits := range widths {
		destroyed, ids := 0, 1<<bits-1
		table := handles.New(0, func(int) { destroyed++ })
		if bits < 24 {
			table.Narrow(bits)
		}
		for i := range ids {
			if _, err := table.Register(i, nil); err != nil {
				t.Fatalf("with %d of %d ids in use, Register gave %q; the first and the last both count", i, ids, err)
			}
		}
		if table.Live() != ids { // or the next search would never end
			t.Fatalf("after %d registrations live is %d, so the table cannot know that it is full", ids, table.Live())
		}
		for _, free := range []handles.Handle{handles.Handle(ids), 2, 1} {
			var self handles.Handle
			if h, err := table.Register(-1, &self); !errors.Is(err, handles.ErrFull) || h != 0 || self != 0 {
				t.Fatalf("with all %d ids in use, Register gave %v (self %v), %v; want ErrFull", ids, h, self, err)
			}
			table.Retire(free)
			if h := register(t, table, 0); h != free {
				t.Fatalf("%v was issued when only %v was free", h, free)
			}
		}
		if table.Size() != ids+1 || destroyed != 3 {
			t.Errorf("%d slots for %d ids, and %d values destroyed where 3 were retired", table.Size(), ids, destroyed)
		}
	}
}

// skynet's commit 86d5865: there are three ways to reach a destructor, and none
// may hold the lock.
func TestADestructorMayUseTheTable(t *testing.T) {
	for _, way := range []string{"Retire", "Release", "RetireAll"} {
		var table *handles.Table[int]
		var parent, child handles.Handle
		var destroyed []int
		table = handles.New(0, func(v int) {
			if table.Locked() {
				t.Fatalf("%s ran a destructor under the lock, where using the table would deadlock", way)
			}
			if destroyed = append(destroyed, v); v != 1 {
				return
			}
			if _, named := table.Find("parent"); named || table.Retire(parent) {
				t.Errorf("%s: a value should be out of the table before its destructor runs", way)
			}
			table.Retire(child)
			if _, err := table.Register(3, nil); errors.Is(err, handles.ErrClosed) != (way == "RetireAll") {
				t.Errorf("%s: a destructor's Register gave %v; only RetireAll should refuse it", way, err)
			}
		})
		parent, child = register(t, table, 1), register(t, table, 2)
		table.Name(parent, "parent")
		switch way {
		case "Retire":
			table.Retire(parent)
		case "RetireAll":
			table.RetireAll()
		case "Release":
			e, _ := table.Grab(parent)
			if table.Retire(parent); destroyed != nil {
				t.Fatal("a value was destroyed while it was grabbed")
			}
			e.Release()
		}
		if slices.Sort(destroyed); !slices.Equal(destroyed, []int{1, 2}) {
			t.Errorf("%s destroyed %v; want 1 and 2, once each", way, destroyed)
		}
	}
}

func TestNamesAgreeWithAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	table, want := handles.New(0, ignore[int]), map[string]handles.Handle{}
	live := make([]handles.Handle, 30)
	for i := range live {
		live[i] = register(t, table, i)
	}
	for range expect.Rounds(2000) {
		i, name := random.IntN(len(live)), fmt.Sprint(random.IntN(150))
		owner, taken := want[name]
		if h, ok := table.Find(name); h != owner || ok != taken {
			t.Fatalf("Find(%q) = %v, %t; want %v, %t", name, h, ok, owner, taken)
		}
		if random.IntN(6) == 0 {
			table.Retire(live[i])
			maps.DeleteFunc(want, func(_ string, h handles.Handle) bool { return h == live[i] })
			live[i] = register(t, table, i)
		} else if err := table.Name(live[i], name); errors.Is(err, handles.ErrTaken) != taken {
			t.Fatalf("Name(%v, %q) = %v, when its owner is %v", live[i], name, err, owner)
		} else if !taken {
			want[name] = live[i]
		}
		var listed []string
		for name := range table.Names() {
			listed = append(listed, name)
		}
		if len(listed) != len(want) || !slices.IsSorted(listed) || !maps.Equal(maps.Collect(table.Names()), want) {
			t.Fatalf("Names yields %v; want %v, sorted", listed, want)
		}
	}
}

func TestALoopOverNamesMayChangeTheTable(t *testing.T) {
	table := handles.New(0, ignore[int])
	for _, name := range []string{"d", "b", "a", "c"} {
		table.Name(register(t, table, 0), name)
	}
	seen := ""
	for name, h := range table.Names() {
		table.Name(h, name+"2")
		b, _ := table.Find("b")
		if table.Retire(b); name == "d" {
			t.Error("the loop went on after break")
		} else if seen += name; name == "c" {
			break
		}
	}
	if seen != "ac" {
		t.Errorf("the loop saw %q; want a and c, without the name retired or those added", seen)
	}
}

func TestManyNamesStayShallow(t *testing.T) {
	expect.Sweep(t)
	const n = 2000
	table := handles.New(0, ignore[int])
	for i := range n {
		table.Name(register(t, table, i), fmt.Sprintf("worker-%05d", i)) // in order: the worst for a plain tree
	}
	for h := handles.Handle(1); h <= n; h += 2 {
		table.Retire(h)
	}
	if depth := table.NameDepth(); depth > 80 {
		t.Errorf("finding one of %d names can take %d steps; about 20 should do", n/2, depth)
	}
	if table.RetireAll(); table.NameDepth() != 0 {
		t.Error("RetireAll left names behind")
	}
}

func TestReadersDoNotAllocate(t *testing.T) {
	table := handles.New(0, ignore[int])
	h := register(t, table, 1)
	table.Name(h, "a")
	if n := testing.AllocsPerRun(100, func() {
		table.Lookup(h)
		table.Find("a")
		e, _ := table.Grab(h)
		e.Release()
	}); n != 0 {
		t.Errorf("reading made %g allocations", n)
	}
}

func TestMisusePanics(t *testing.T) {
	table := handles.New(1, ignore[int])
	for want, misuse := range map[string]func(){
		"nil destructor":    func() { handles.New[int](0, nil) },
		"Seek to :01000000": func() { table.Seek(0x01000000) },
		"Seek to :02000001": func() { table.Seek(0x02000001) },
	} {
		expect.Panic(t, want, misuse)
	}
}

func TestReleasingTooOftenCannotDestroyARegisteredValue(t *testing.T) {
	table := handles.New(0, func(int) { t.Error("a value was destroyed while its handle still finds it") })
	e, _ := table.Grab(register(t, table, 1))
	e.Release()
	expect.Panic(t, ":00000001 was released more often", e.Release)
}
