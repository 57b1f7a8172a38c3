package expect

import "testing"

// Rounds returns how many rounds a test should try: n, or a twentieth of that
// under -short, which is for running the tests themselves many times over.
func Rounds[N int | uint64](n N) N {
	if testing.Short() {
		return max(1, n/20)
	}
	return n
}

// Sweep skips a test under -short. It is for a long one that has no goroutines
// to race, and so gains nothing by being repeated.
func Sweep(t *testing.T) {
	if testing.Short() {
		t.Skip("a long sweep, which gives the same result every time")
	}
}
