package plan

import (
	"slices"
	"strings"

	"github.com/pmode/pmode/pkg/internal/turn/prose"
)

// MaxLines is the length of the longest text in which a plan is looked for.
const MaxLines = prose.MaxLines

// Extract returns the steps of the plan in a model's answer, or nil if it holds
// none. Options, questions, review comments, a recap of finished work and a
// quoted plan are not plans.
//
// Steps keep their numbers. Only one that is missing, or would repeat, is
// replaced with the next free number.
func Extract(markdown string) []Step { return extract(markdown, false) }

// ExtractDocument is Extract for a text that its host has declared to be a plan.
// If it lists no steps, its title or first paragraph is the one step.
func ExtractDocument(markdown string) []Step { return extract(markdown, true) }

func extract(markdown string, declared bool) []Step {
	blocks, wrapped := unwrap(prose.Parse(markdown))
	declared = declared || wrapped
	o := newOutline(readEntries(blocks))
	document := declared || o.isDocument()

	var best *run
	for _, r := range o.candidates() {
		if !o.isPlan(r, document) && (!declared || r.cue == aside) {
			continue
		}
		// Of two announced plans the later replaces the earlier.
		if best == nil || o.rank(r) > o.rank(best) || o.rank(r) == o.rank(best) && r.cue >= announced && r.source != best.source {
			best = r
		}
	}
	switch {
	case best != nil:
		return best.steps
	case declared, document && o.isFramed():
		return o.lastResort()
	}
	return nil
}

// unwrap returns what is inside the last pair of Codex's plan tags, if there is one.
func unwrap(blocks []prose.Block) (inside []prose.Block, ok bool) {
	const opening, closing = "<proposed_plan>", "</proposed_plan>"
	for i, b := range slices.Backward(blocks) {
		rest, found := strings.CutPrefix(b.Text, opening)
		if !found || b.Kind == prose.Code {
			continue
		}
		inside = append(prose.Parse(rest), blocks[i+1:]...)
		for j, b := range inside {
			if before, _, found := strings.Cut(b.Text, closing); found && b.Kind != prose.Code {
				inside[j].Text = strings.TrimSpace(before)
				return inside[:j+1], true
			}
		}
		return inside, true
	}
	return blocks, false
}

// candidates settles each nesting of runs. Steps that go on from one phase to
// the next are the plan; otherwise the phases are.
func (o *outline) candidates() []*run {
	replaced := map[*run]bool{}
	for _, r := range o.runs {
		if r.outer != nil && r.form >= checkbox && r.cue != aside && (r.spans || len(r.outer.steps) == 1 && len(r.steps) > 1) {
			replaced[r.outer], r.outer = true, nil
		}
	}
	return slices.DeleteFunc(slices.Clone(o.runs), func(r *run) bool {
		r.steps = slices.DeleteFunc(r.steps, func(s Step) bool { return s.Text == "" })
		return replaced[r] || r.outer != nil || len(r.steps) == 0
	})
}

// rank orders the runs that could each be the plan. Numbered headings come
// first because beside them a list is nearly always a summary or a check.
func (o *outline) rank(r *run) int {
	rank := int(r.cue)
	if r.source == o.title {
		rank = int(min(r.cue, inventory))
	}
	if r.cue == revised && r.source != o.title {
		rank += 6
	}
	switch {
	case r.form == headed && len(r.steps) > 1:
		return rank + 5
	case r.form >= subtitle && r.cue != inventory:
		return rank + 2
	}
	return rank
}

// lastResort finds steps in a plan that has no section for them: the numbered
// headings under one such as "Issues to fix", or else its title or first paragraph.
func (o *outline) lastResort() []Step {
	for _, r := range o.runs {
		if r.form == headed && len(r.steps) > 1 && r.source >= 0 && prose.Phrase(prose.Words(o.entries[r.source].Text), "fix", "address", "add") {
			return r.steps
		}
	}
	for i, e := range o.entries {
		if words := prose.Words(e.Text); len(words) > 1 && (e.level == 0 || i == o.title && !planWords.Has(words[len(words)-1])) {
			return []Step{{Number: 1, Text: e.Text}}
		}
	}
	return nil
}
