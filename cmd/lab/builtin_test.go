package main

import (
	"strings"
	"testing"
)

func TestTheBooksScenariosPlayWithNoCheckout(t *testing.T) {
	const file = "chapters/reactor/testdata/phase-order.txt"
	played := func(dir string) string {
		t.Chdir(dir)
		var out strings.Builder
		if status := run([]string{"reactor", file}, nil, &out, &out); status != 0 {
			t.Fatalf("in %s the status is %d: %s", dir, status, &out)
		}
		return out.String()
	}
	if want, got := played("../.."), played(t.TempDir()); got != want {
		t.Errorf("the built-in scenario gives\n%s\nand the checkout's gives\n%s", got, want)
	}
}
