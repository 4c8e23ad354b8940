package plan

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func sample(status Status) *Plan {
	return &Plan{Status: status, Steps: []Step{{1, "Add", true}, {2, "Wire\x1b[2J", true}, {5, "Test", false}}}
}

func TestStatusFollowsSteps(t *testing.T) {
	tests := []struct {
		from    Status
		toggles []int
		want    Status
		done    int
	}{
		{Executing, []int{1}, Executing, 1},
		{Executing, []int{5}, Complete, 3},
		{Executing, []int{5, 2}, Executing, 2},
		{Proposed, []int{5}, Proposed, 3},
	}
	for _, tt := range tests {
		p := sample(tt.from)
		for _, n := range tt.toggles {
			if err := p.Toggle(n); err != nil {
				t.Fatal(err)
			}
		}
		if done, total := p.Progress(); p.Status != tt.want || done != tt.done || total != 3 || len(p.Open()) != 3-done {
			t.Errorf("%s plan after toggling %v: %+v", tt.from, tt.toggles, p)
		}
	}
}

func TestMarkChangesNothing(t *testing.T) {
	p := sample(Executing)
	if err := p.Mark(1, true); err != nil {
		t.Errorf("marking a step again: %v", err)
	}
	const want = "the plan has no step 99: choose from 1-2, 5"
	if err := p.Mark(99, true); err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
	if diff := cmp.Diff(sample(Executing), p); diff != "" {
		t.Error(diff)
	}
}

func TestNilPlan(t *testing.T) {
	var p *Plan
	if _, total := p.Progress(); total != 0 || p.Checklist() != nil || p.Toggle(1) == nil {
		t.Error("a nil plan should have no steps")
	}
}

func TestChecklist(t *testing.T) {
	want := []string{"☑ 1. Add", `☑ 2. Wire\x1b[2J`, "☐ 5. Test"}
	if diff := cmp.Diff(want, sample(Executing).Checklist()); diff != "" {
		t.Error(diff)
	}
}

func TestDoneMarks(t *testing.T) {
	for text, want := range map[string][]int{
		"No marker":                            nil,
		"Added it. [DONE:2][DONE:1] [DONE:2]":  {2, 1},
		"**[DONE: 3]**\r\n- a\r\n  - [DONE:4]": {3, 4},
		"[DONE:1]: the flag":                   {1},
		"I write `[DONE:1]` or ``a`[DONE:2]``": nil,
		"```\n[DONE:1]\n```\n[DONE:2]":         {2},
		"- a\n  ~~~\n  [DONE:1]":               nil,
		"A stray ` and [DONE:1]":               {1},
		"[DONE:n] [DONE:-1] [DONE:1":           nil,
		"[DONE:99999999999999999999]":          nil,
	} {
		if got := DoneMarks(text); !slices.Equal(got, want) {
			t.Errorf("DoneMarks(%q) = %v, want %v", text, got, want)
		}
	}
}
