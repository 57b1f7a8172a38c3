package plan_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode"

	"example.com/looptolog"
	"example.com/looptolog/internal/exercise"
	"example.com/looptolog/workshop/plan"
)

func load(t testing.TB) *exercise.Book {
	book, err := exercise.Load(looptolog.Book)
	if err != nil {
		t.Fatal(err)
	}
	return book
}

func TestTheBooksPlansFitARoom(t *testing.T) {
	book := load(t)
	for name, want := range map[string]struct {
		days, minutes, longestBreak int
		opening                     []string
	}{
		"half-day": {1, 210, 15, []string{"zero"}},
		"two-day":  {2, 420, 60, []string{"zero", "naive-pool"}},
	} {
		t.Run(name, func(t *testing.T) {
			file, err := book.FS.Open("plans/" + name + ".txt")
			if err != nil {
				t.Fatal(err)
			}
			defer file.Close()
			p, err := plan.Read(name, file, book)
			if err != nil || len(p) != want.days {
				t.Fatalf("%d days, want %d: %v", len(p), want.days, err)
			}
			var ids []string
			for _, e := range p.Exercises() {
				for _, id := range e.After {
					if !slices.Contains(ids, id) {
						t.Errorf("%s has to come before %s", id, e.ID)
					}
				}
				if len(e.Needs) > 0 || e.Label != exercise.Core {
					t.Errorf("%s is not for every student and every laptop", e.ID)
				}
				ids = append(ids, e.ID)
			}
			if !slices.Equal(ids[:len(want.opening)], want.opening) {
				t.Errorf("it opens with %v, want %v", ids, want.opening)
			}
			for i, day := range p {
				spent := make(map[plan.Kind]int)
				total, sitting, longest := 0, 0, 0
				for _, step := range day.Steps {
					spent[step.Kind] += step.Minutes
					total += step.Minutes
					if sitting += step.Minutes; step.Kind == plan.Break {
						sitting, longest = 0, max(longest, step.Minutes)
					}
					if sitting > 105 {
						t.Errorf("day %d goes %d minutes without a break", i+1, sitting)
					}
					if step.Exercise != nil && step.Minutes != step.Exercise.Minutes {
						t.Errorf("%s takes %d minutes, not %d", step.Exercise.ID, step.Exercise.Minutes, step.Minutes)
					}
				}
				if total != want.minutes || longest != want.longestBreak {
					t.Errorf("day %d has %d minutes with a break of %d, want %d with %d", i+1, total, longest, want.minutes, want.longestBreak)
				}
				if spent[plan.Talk] == 0 || spent[plan.Slack] < spent[plan.Exercise]/6 {
					t.Errorf("day %d needs talks, and a minute of slack to six of exercises: %v", i+1, spent)
				}
				if day.Steps[len(day.Steps)-1].Kind != plan.Run {
					t.Errorf("day %d does not end with run", i+1)
				}
			}
		})
	}
}

func TestEveryFaultHasItsLine(t *testing.T) {
	book := load(t)
	for text, want := range map[string]string{
		"":                                       "p: a plan needs an exercise",
		"exercise zero":                          `p:1: a line such as "day 9:00" must`,
		"day 25:00":                              "p:1: give the time",
		"day 9:00\n\nbrake 5":                    `p:3: a line starts with one of day, exercise, talk, break, slack, run, not "brake"`,
		"day 9:00\nexercize zero":                `did you mean "exercise"?`,
		"day 9:00\nexercise go-rund":             `p:2: there is no exercise "go-rund"; did you mean "go-round"?`,
		"day 9:00\nexercise zero\nexercise zero": "p:3: zero is already on line 2",
		"day 9:00\nexercise zero go-round":       `p:2: want a number of minutes from 1 to 1440, not "go-round"`,
		"day 9:00\ntalk 1440\nrun 1441":          `p:3: want a number of minutes`,
		"day 9:00\ntalk 5 \x1b[2J":               "p:2: this line has a control character",
		strings.Repeat("x\n", 1<<19):             "p:11: the rest was not read",
		"day 9:00\ntalk -5\nbreak":               "not \"-5\"\np:3: break needs more",
	} {
		if _, err := plan.Read("p", strings.NewReader(text), book); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q gave %v, want %s", text, err, want)
		}
	}
}

// A plan is either refused in a few short lines, or else is the same plan when
// it is written out and read again.
func FuzzRead(f *testing.F) {
	book := load(f)
	f.Add("\ufeffday 13:30 # Monday\r\ntalk 10 C# and Go\r\nexercise zero 20\nday 9:00\nrun 5\nexercise go-round")
	f.Add("exercise zero\nbreak\nslack 0\nday")
	f.Fuzz(func(t *testing.T, text string) {
		p, err := plan.Read("p", strings.NewReader(text), book)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "p") || len(err.Error()) > 16<<10 {
				t.Fatalf("this error is long, or has no place: %v", err)
			}
			return
		}
		var written string
		for _, day := range p {
			written += "day " + day.Start.Format(plan.Clock) + "\n"
			for _, step := range day.Steps {
				if strings.ContainsFunc(step.Title, unicode.IsControl) {
					t.Fatalf("the title %q is not safe to print", step.Title)
				} else if step.Exercise != nil {
					written += fmt.Sprintln(step.Kind, step.Exercise.ID, step.Minutes)
				} else {
					written += fmt.Sprintln(step.Kind, step.Minutes, step.Title)
				}
			}
		}
		if again, err := plan.Read("p", strings.NewReader(written), book); err != nil || !reflect.DeepEqual(again, p) {
			t.Fatalf("this is another plan (error: %v):\n%s", err, written)
		}
	})
}
