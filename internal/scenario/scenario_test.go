package scenario_test

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/looptolog/internal/diag"
	"example.com/looptolog/internal/scenario"
)

func TestScriptKeepsLineNumbersAndDropsTheRest(t *testing.T) {
	got, err := scenario.ReadScript("f", strings.NewReader("\ufeff# title\r\n\r\n\ttimer t  # why\r\nrun"))
	want := scenario.Script{
		{Pos: diag.Pos{File: "f", Line: 3}, Text: "timer t"},
		{Pos: diag.Pos{File: "f", Line: 4}, Text: "run"},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
}

func TestMillis(t *testing.T) {
	for word, want := range map[string]time.Duration{"0": 0, "010": 10 * time.Millisecond, "9223372036854775807": math.MaxInt64} {
		var p scenario.Parser
		if got := p.Millis(word, 0, math.MaxInt64); got != want || p.Err() != nil {
			t.Errorf("Millis(%q) = %v, %v; want %v", word, got, p.Err(), want)
		}
	}
	for _, word := range []string{"-1", "1.5", "5ms", "9223372036854775808"} {
		var p scenario.Parser
		if got := p.Millis(word, 0, math.MaxInt64); p.Err() == nil {
			t.Errorf("Millis(%q) = %v, want a fault", word, got)
		}
	}
}

func TestEventsSurvivePrinting(t *testing.T) {
	for line, event := range map[string]scenario.Event{
		"5 timer t":       {At: 5, Words: []string{"timer", "t"}},
		"0 ~ phase poll":  {Detail: true, Words: []string{"phase", "poll"}},
		"found :00000001": {At: scenario.Untimed, Words: []string{"found", ":00000001"}},
	} {
		if got := event.String(); got != line {
			t.Errorf("%#v prints as %q, want %q", event, got, line)
		}
		if got := scenario.ParseEvent(line); !reflect.DeepEqual(got, event) {
			t.Errorf("%q reads as %#v, want %#v", line, got, event)
		}
	}
}

func FuzzParseEvent(f *testing.F) {
	for _, line := range []string{"5 timer t", "0 ~ phase poll", "~ ~ 5", "007 8", "9223372036854775808 x", " ", "~"} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		e := scenario.ParseEvent(line)
		again := scenario.ParseEvent(e.String())
		if e.At < scenario.Untimed || again.At != e.At || again.Detail != e.Detail || !slices.Equal(again.Words, e.Words) {
			t.Errorf("%q reads as %#v, which prints as %q, which reads as %#v", line, e, e, again)
		}
	})
}
