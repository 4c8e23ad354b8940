package plan

import (
	"slices"
	"strings"

	"github.com/pmode/pmode/pkg/internal/turn/prose"
)

// MaxLines is the length of the longest text in which a plan is looked for.
const MaxLines = prose.MaxLines

// Extract returns the steps of the plan in a model's answer, or nil if it holds
// none. An answer holds a plan if it announces one, is laid out as a plan document,
// or is nothing but a list. How the steps are worded does not matter.
//
// Steps keep their numbers. Only one that is missing, or would repeat, is
// replaced with the next free number.
func Extract(markdown string) []Step { return extract(markdown, false) }

// ExtractDocument is Extract for a text that its host has declared to be a plan.
// If it lists no steps, its title or first paragraph is the one step.
func ExtractDocument(markdown string) []Step { return extract(markdown, true) }

func extract(markdown string, declared bool) []Step {
	blocks, wrapped := unwrap(prose.Parse(markdown))
	entries := readEntries(blocks)
	declared = declared || wrapped
	// A document begins at its title, whatever stands before that.
	document := entries[max(slices.IndexFunc(entries, func(e entry) bool { return e.level == 1 }), 0):]
	isPlan := declared || isDocument(document, len(document) == len(entries))
	var steps []Step
	if isPlan && prose.At(document, 0).isHeading() {
		steps = stepsIn(document)
	}
	if steps == nil {
		steps = announcedSteps(entries)
	}
	if steps == nil && (declared || isBare(entries)) {
		steps = stepsIn(entries)
	}
	if steps == nil && isPlan {
		steps = onlyStep(document)
	}
	return steps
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

// isDocument reports whether the text is laid out as a written plan: it has the sections
// that frame one, or else a title that is no report's and a section that a plan would have.
func isDocument(entries []entry, standsAlone bool) bool {
	has := func(is func(entry) bool) bool {
		return slices.ContainsFunc(entries, func(e entry) bool { return e.isHeading() && is(e) })
	}
	isCheck := func(e entry) bool { return checks.Opens(prose.Words(e.Text)) }
	setsOut := func(e entry) bool { return contexts.Opens(prose.Words(e.Text)) || topicOf(e.Text) == procedure }
	switch first := prose.At(entries, 0); {
	case !first.isHeading():
		return false
	case has(isCheck) && has(setsOut):
		return true
	case first.level != 1, !announces(first) && (namesReport(first.Text) || !standsAlone):
		return false
	}
	return has(isCheck) || has(func(e entry) bool { return e.level > 1 && (e.numbered || topicOf(e.Text) >= approach) })
}

// announcedSteps returns the plan that is announced last, since a revision follows what it replaces.
func announcedSteps(entries []entry) []Step {
	end := len(entries)
	for i, e := range slices.Backward(entries) {
		if !announces(e) {
			continue
		}
		rest := entries[i+1 : end]
		if e.isHeading() && e.level < boldLevel && len(below(entries[:end], i)) > 0 {
			rest = below(entries[:end], i)
		}
		if steps := toSteps(list(rest, procedure)); steps != nil && !e.isHeading() {
			return steps
		}
		if steps := stepsIn(rest); steps != nil {
			return steps
		}
		end = i
	}
	return nil
}

// isBare reports whether the text opens with a numbered heading or "Steps", or is a list: alone, or under a title.
func isBare(entries []entry) bool {
	switch first := prose.At(entries, 0); {
	case first.isHeading() && first.numbered, procedures.Has(strings.ToLower(strings.TrimSuffix(first.Text, ":"))):
		return true
	case first.level == 1:
		return !namesReport(first.Text) && !slices.ContainsFunc(entries[1:], entry.isHeading)
	}
	return !slices.ContainsFunc(entries, func(e entry) bool { return !e.isItem() && e.kind != prose.Code })
}

// onlyStep returns the title of a plan that lists no steps, or its first paragraph if the title is just "Plan".
func onlyStep(entries []entry) []Step {
	for i, e := range entries {
		words := prose.Words(e.Text)
		isTitle := i == 0 && e.isHeading() && topicOf(e.Text) != aside
		if len(words) > 1 && (e.kind == prose.Paragraph || isTitle && !plans.Has(words[len(words)-1])) {
			return []Step{{Number: 1, Text: e.Text}}
		}
	}
	return nil
}
