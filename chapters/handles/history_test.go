package handles_test

import (
	"errors"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/anishathalye/porcupine"

	"example.com/looptolog/chapters/handles"
	"example.com/looptolog/internal/expect"
)

// The histories use few ids and names, so that they fill the table, wrap and
// fight over names all the time.
const historyBits, historyIDs, historyNames = 3, 7, 3

// A call is one use of a table, and its result.
type call struct {
	verb   string
	handle handles.Handle
	name   int
	value  int // never 0
	ok     bool
	err    error
}

// A model is what a table means, with no slots and no cursor.
type model struct {
	values [historyIDs + 1]int // by id; 0 if there is none
	owners [historyNames]handles.Handle
	closed bool
}

// step reports whether c could have happened to m, and gives the model after.
func (m model) step(c call) (bool, model) {
	live := m.values[c.handle] != 0
	switch c.verb {
	case "register":
		room := false
		for _, v := range m.values[1:] {
			room = room || v == 0
		}
		if m.closed {
			return errors.Is(c.err, handles.ErrClosed), m
		} else if !room {
			return errors.Is(c.err, handles.ErrFull), m
		}
		m.values[c.handle] = c.value
		return c.err == nil && c.handle != 0 && !live, m
	case "lookup", "grab":
		return c.ok == live && c.value == m.values[c.handle], m
	case "retire":
		m.values[c.handle] = 0
		for name, owner := range m.owners {
			if owner == c.handle {
				m.owners[name] = 0
			}
		}
		return c.ok == live, m
	case "name":
		if !live {
			return errors.Is(c.err, handles.ErrMissing), m
		} else if m.owners[c.name] != 0 {
			return errors.Is(c.err, handles.ErrTaken), m
		}
		m.owners[c.name] = c.handle
		return c.err == nil, m
	case "find":
		return c.handle == m.owners[c.name] && c.ok == (c.handle != 0), m
	}
	return true, model{closed: true}
}

// on makes the call, and returns it with its result.
func (c call) on(table *handles.Table[int]) call {
	switch name := string(rune('a' + c.name)); c.verb {
	case "register":
		c.handle, c.err = table.Register(c.value, nil)
	case "lookup":
		c.value, c.ok = table.Lookup(c.handle)
	case "grab":
		var e *handles.Entry[int]
		c.value = 0
		if e, c.ok = table.Grab(c.handle); c.ok {
			c.value = e.Value()
			runtime.Gosched()
			e.Release()
		}
	case "retire":
		c.ok = table.Retire(c.handle)
	case "name":
		c.err = table.Name(c.handle, name)
	case "find":
		c.handle, c.ok = table.Find(name)
	case "retire all":
		table.RetireAll()
	}
	return c
}

func TestHistoriesAreLinearizable(t *testing.T) {
	const clients, calls = 4, 50
	verbs := []string{"register", "register", "retire", "retire", "lookup", "grab", "name", "find"}
	spec := porcupine.Model{
		Init: func() any { return model{} },
		Step: func(m, c, _ any) (bool, any) { return m.(model).step(c.(call)) },
	}
	for seed := range expect.Rounds(uint64(200)) {
		table := handles.New(0, func(int) { runtime.Gosched() })
		table.Narrow(historyBits)
		history := make([]porcupine.Operation, clients*calls)
		var clock atomic.Int64
		var all sync.WaitGroup
		for client := range clients {
			all.Go(func() {
				random := rand.New(rand.NewPCG(seed, uint64(client)))
				for i := client * calls; i < (client+1)*calls; i++ {
					c := call{
						verb: verbs[random.IntN(len(verbs))], handle: handles.Handle(random.IntN(historyIDs + 1)),
						name: random.IntN(historyNames), value: i + 1,
					}
					if i == calls-10 {
						c.verb = "retire all"
					}
					began := clock.Add(1)
					c = c.on(table)
					history[i] = porcupine.Operation{ClientId: client, Input: c, Call: began, Return: clock.Add(1)}
				}
			})
		}
		all.Wait()
		if !porcupine.CheckOperations(spec, history) {
			t.Fatalf("seed %d: no order of these calls, one at a time, explains their results:\n%+v", seed, history)
		}
	}
}
