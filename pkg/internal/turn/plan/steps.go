package plan

import (
	"slices"
	"strings"

	"github.com/pmode/pmode/pkg/internal/turn/prose"
)

// A section is a heading and what stands below it.
type section struct {
	entry
	body  []entry
	topic topic // its own, or else that of the section around it
}

// stepsIn finds the steps in the text of a plan. Numbered headings come first,
// because beside them a list is nearly always a summary or a check.
func stepsIn(entries []entry) []Step {
	if title := prose.At(entries, 0); title.level == 1 && len(below(entries, 0)) == len(entries)-1 {
		entries = entries[1:] // a title may name any subject
	}
	all := outline(entries, other)
	series := numberedSeries(all)
	for t := procedure; t >= other; t-- {
		if steps := toSteps(unfold(series[t])); len(steps) > 1 {
			return steps
		}
	}
	about := func(t topic) []entry {
		for _, s := range all {
			if s.numbered || s.topic != t || topicOf(s.Text) != t {
				continue
			}
			if found := parts(s.body, t); found != nil {
				return found
			}
		}
		return nil
	}
	own := list(entries, procedure)
	candidates := [][]entry{about(procedure), about(changes), about(approach), own, unfold(series[subject]), about(files)}
	switch {
	case prose.At(entries, 0).kind == prose.Numbered:
		candidates[0] = own // nothing stands between the plan's name and this list
	case !slices.ContainsFunc(all, func(s section) bool { return s.topic >= approach }):
		candidates = append(candidates, parts(entries, procedure)) // no section is named for the work, so all are
	}
	for _, candidate := range candidates {
		if steps := toSteps(candidate); steps != nil {
			return steps
		}
	}
	return nil
}

// below returns what stands under the heading entries[i].
func below(entries []entry, i int) []entry {
	body := entries[i+1:]
	if end := slices.IndexFunc(body, func(e entry) bool { return e.isHeading() && e.level <= entries[i].level }); end >= 0 {
		return body[:end]
	}
	return body
}

// sections returns the outermost sections of entries.
func sections(entries []entry) []section {
	var found []section
	for i := 0; i < len(entries); i++ {
		if entries[i].isHeading() {
			found = append(found, section{entry: entries[i], body: below(entries, i)})
			i += len(found[len(found)-1].body)
		}
	}
	return found
}

// outline returns the sections at every depth, but none inside a numbered one.
func outline(entries []entry, around topic) (all []section) {
	for _, s := range sections(entries) {
		if s.topic = topicOf(s.Text); s.numbered || s.topic == other || around == aside {
			s.topic = around
		}
		all = append(all, s)
		switch {
		case openings.Has(strings.ToLower(s.Text)) && slices.ContainsFunc(s.body, func(e entry) bool { return e.isStep }):
			all = append(all, outline(s.body, around)...) // "Step 1" ends the context even when no heading says so
		case !s.numbered:
			all = append(all, outline(s.body, s.topic)...)
		}
	}
	return all
}

// numberedSeries groups the numbered sections by topic. One that goes on counting stays with its series.
func numberedSeries(all []section) map[topic][]section {
	series := map[topic][]section{}
	var last section
	for _, s := range all {
		if !s.numbered {
			continue
		}
		if s.level == last.level && s.Number == last.Number+1 {
			s.topic = last.topic
		}
		if same := series[s.topic]; len(same) == 0 || s.level <= same[0].level {
			series[s.topic], last = append(same, s), s
		}
	}
	return series
}

// unfold returns the steps inside phases if their numbers run on from one phase to the next, and else the phases.
func unfold(phases []section) []entry {
	var inner, outer []entry
	runsOn := true
	for _, phase := range phases {
		outer = append(outer, phase.step())
		var steps []entry
		for _, s := range sections(phase.body) {
			if s.numbered {
				steps = append(steps, s.step())
			}
		}
		if steps == nil {
			steps = list(phase.body, changes)
		}
		first := prose.At(steps, 0)
		runsOn = runsOn && first.numbered && first.Number == len(inner)+1
		inner = append(inner, steps...)
	}
	if runsOn {
		return inner
	}
	return outer
}

// step is the heading as a step: its title, and the list right below it unless that is only notes.
func (s section) step() entry {
	parts := []string{s.Text}
	for i, e := range s.body {
		isNotes := !e.numbered && s.numbered && s.level < boldLevel
		if untitled := i == 0 && s.Text == ""; !untitled && (!e.isItem() || isNotes) {
			break
		}
		parts = append(parts, e.Text)
	}
	s.Text = joinDetails(parts)
	return s.entry
}

// parts returns the steps in the body of a section about t: its list, or else its subsections.
func parts(body []entry, t topic) []entry {
	subsections := slices.DeleteFunc(sections(body), func(s section) bool {
		isLabel := s.level == boldLevel && !prose.At(s.body, 0).isItem() // such as "Before:"
		return isLabel || topicOf(s.Text) == aside || topicOf(s.Text) == files
	})
	if inner := unfold(subsections); len(inner) > 1 && !body[0].numbered {
		return inner
	}
	return list(body, t)
}

// list returns the first list of steps before any heading, in a section about t.
func list(entries []entry, t topic) []entry {
	lead := ""
	for i, e := range entries {
		switch {
		case e.isHeading():
			return nil
		case e.kind == prose.Paragraph:
			lead = e.Text
		case !e.isItem(), i > 0 && entries[i-1].kind == e.kind:
		case !e.numbered && (t == files || t < procedure && i > 0): // notes on what stands above
		case introducesSteps(lead, t):
			return gather(entries[i:])
		}
	}
	return nil
}

// gather returns the list that opens entries. It goes on after code, and after other text if its numbers do.
func gather(entries []entry) []entry {
	items, interrupted := entries[:1:1], false
	for _, e := range entries[1:] {
		last := items[len(items)-1]
		switch {
		case e.kind != last.kind:
			interrupted = interrupted || e.kind != prose.Code
		case !interrupted, e.numbered && e.Number == last.Number+1 && !isRemark(e.Text):
			items, interrupted = append(items, e), false
		default:
			return items
		}
	}
	return items
}

// toSteps numbers the entries. It returns nil if all are done, or if most are remarks.
func toSteps(entries []entry) []Step {
	var steps []Step
	remarks := 0
	for _, e := range entries {
		if e.Text == "" {
			continue
		}
		if len(steps) > 0 || !e.numbered {
			e.Number = max(e.Number, prose.At(steps, len(steps)-1).Number+1)
		}
		if isRemark(e.Text) {
			remarks++
		}
		steps = append(steps, e.Step)
	}
	if 2*remarks > len(steps) || !slices.ContainsFunc(steps, func(s Step) bool { return !s.Done }) {
		return nil
	}
	return steps
}
