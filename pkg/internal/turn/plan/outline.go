package plan

import "github.com/pmode/pmode/pkg/internal/turn/prose"

// A run is a series of entries that may be the steps of a plan.
type run struct {
	form    form
	level   int
	steps   []Step
	cue     cue
	source  int  // the entry that gave the cue, or -1
	section int  // the heading above the latest step, or -1
	first   int  // the entry of the first step
	last    int  // the entry of the latest step
	written int  // the number that the latest step was written with
	outer   *run // the run whose step this one began under
	inPlan  bool // some heading above it announces a plan
	spans   bool // it goes on under a later heading
}

// A section is a heading whose text has not ended yet.
type section struct {
	index   int
	depth   int // twice the level, so that a lead-in fits between two levels
	cue     cue
	opening bool // "Context" or the like
	run     *run // set if the heading is itself a step
}

// outline gathers a text's entries into runs.
type outline struct {
	entries  []entry
	title    int // the entry that names the whole text, or -1
	runs     []*run
	sections []section
	latest   map[runKey]*run
}

type runKey struct {
	form  form
	level int
}

func newOutline(entries []entry) *outline {
	unnumberSections(entries)
	o := &outline{entries: entries, title: findTitle(entries), latest: map[runKey]*run{}}
	for i, e := range entries {
		switch {
		case e.level > 0:
			o.addHeading(i)
		case e.isItem():
			o.add(i, e.form)
		case i+1 < len(entries) && entries[i+1].level > 0:
			o.addLeadIn(i)
		}
	}
	return o
}

// unnumberSections turns "1. Context", "2. Steps" back into ordinary headings.
func unnumberSections(entries []entry) {
	level := 0
	for i, e := range entries {
		if e.form == headed && e.Number <= 1 && namesOpening(e.Text) {
			level = e.level
		}
		if e.form == headed && e.level == level {
			entries[i].form = notStep
		}
	}
}

func (o *outline) addHeading(i int) {
	e := o.entries[i]
	s := section{index: i, depth: 2 * e.level, opening: namesOpening(e.Text)}
	o.closeSections(s.depth)
	switch {
	case e.form == headed:
		s.run = o.add(i, headed)
	case i == o.title:
		s.cue = o.titleCue()
	default:
		s.cue = headingCue(e.Text)
		if parent := o.innermost(); s.cue == noCue && parent.cue > noCue && parent.index != o.title {
			s.run = o.add(i, subtitle)
		}
	}
	o.sections = append(o.sections, s)
}

// addLeadIn lets a line such as "Here is the plan:" govern the headings after it.
func (o *outline) addLeadIn(i int) {
	text := o.entries[i].Text
	if c := leadCue(text); c >= announced || c != noCue && endsInColon(text) {
		depth := 2*o.entries[i+1].level - 1
		o.closeSections(depth)
		if parent := o.innermost(); parent.run == nil && (parent.cue != aside || c >= announced) {
			o.sections = append(o.sections, section{index: i, depth: depth, cue: c})
		}
	}
}

func (o *outline) closeSections(depth int) {
	for len(o.sections) > 0 && o.innermost().depth >= depth {
		o.sections = o.sections[:len(o.sections)-1]
	}
}

func (o *outline) innermost() section {
	if len(o.sections) == 0 {
		return section{index: -1}
	}
	return o.sections[len(o.sections)-1]
}

// add puts entry i in the run that it continues, or in a new one.
func (o *outline) add(i int, f form) *run {
	e := o.entries[i]
	key := runKey{f, e.level}
	r := o.latest[key]
	if r == nil || r.last != i-1 || !e.isItem() {
		if next := o.start(i, f); r == nil || !o.continues(r, next) {
			r = next
			o.runs, o.latest[key] = append(o.runs, r), r
		}
	}
	step := e.Step
	if f == subtitle || f == headed {
		step.Text = o.headingText(i)
	}
	// A number that would repeat, as in a list of all "1.", gives way to the next free one.
	if n := len(r.steps); n > 0 {
		step.Number = max(step.Number, r.steps[n-1].Number+1)
	} else if f < numbered {
		step.Number = 1
	}
	r.steps = append(r.steps, step)
	r.spans = r.spans || r.section != o.innermost().index
	r.last, r.written, r.section = i, e.Number, o.innermost().index
	return r
}

// start returns the empty run that would begin at entry i.
func (o *outline) start(i int, f form) *run {
	r := &run{form: f, level: o.entries[i].level, source: -1, section: o.innermost().index, first: i}
	for _, s := range o.sections {
		if s.run != nil {
			r.outer = s.run
		}
		// "Step 1" ends the context even when no heading says so.
		if s.cue == noCue || o.entries[i].named && s.opening {
			continue
		}
		// Only a plan that says so stands out from an aside such as "Option A".
		if r.cue != aside || r.source == o.title || s.cue >= announced {
			r.cue, r.source = s.cue, s.index
			r.inPlan = r.inPlan || s.cue >= announced
		}
	}
	if lead := o.leadIn(i); lead >= 0 {
		o.applyLeadIn(r, lead)
	}
	return r
}

// applyLeadIn weighs the paragraph before r against the headings above it.
func (o *outline) applyLeadIn(r *run, lead int) {
	text := o.entries[lead].Text
	c, underWork := leadCue(text), r.cue >= work && r.source != o.title
	switch {
	case c >= announced:
		r.outer = nil
	case c == noCue, c > noCue && c <= r.cue && r.source != o.title, r.cue == aside && r.source != o.title && !promises(text):
		return
	case c == aside && underWork:
		if !endsInColon(text) {
			return
		}
		// "To fix the failing tests:" only mentions tests, so the steps' wording decides.
		if words := prose.Words(text); len(words) > 3 && !choiceWords.Any(words) {
			c = inventory
		}
	}
	r.cue, r.source = c, lead
}

// leadIn returns the paragraph that introduces the list at entry i, or -1.
func (o *outline) leadIn(i int) int {
	if o.entries[i].level > 0 {
		return -1
	}
	for i--; i >= 0 && o.entries[i].form == notStep && o.entries[i].level == 0; i-- {
		if !o.entries[i].code {
			// "Plan:" may be a paragraph away from its list.
			if p := i - 1; p >= 0 && o.entries[p].form == notStep && o.entries[p].level == 0 &&
				leadCue(o.entries[i].Text) == noCue && leadCue(o.entries[p].Text) >= announced {
				return p
			}
			return i
		}
	}
	return -1
}

// continues reports whether next, which has no steps yet, is more of r.
func (o *outline) continues(r, next *run) bool {
	e := o.entries[next.first]
	sameCue := next.source == r.source
	switch {
	case r.form >= numbered && e.Number == r.written+1 && e.Number > 1:
		return next.cue != aside || r.cue == aside || !isQuestion(e.Text)
	case r.form >= numbered && e.Number > r.written, r.form == subtitle:
		return sameCue
	case next.outer != nil && next.outer.form == headed: // each phase starts again at 1
		return false
	case next.section != r.section && r.section == r.source && !isInstruction(e.Step): // notes below the plan's own list
		return false
	case next.section != r.section: // "Backend" and "Frontend" under one plan
		return sameCue && r.cue >= work && (r.source != o.title || r.outer != nil) && next.cue != aside
	}
	// The list was broken by code, or is numbered "1." throughout.
	return o.entries[next.first-1].code || next.cue != aside && next.cue <= r.cue && r.written <= 1 && next.source <= r.first
}

// headingText is the text of the step that heading i opens: its title, and the
// list right below it unless that is only notes on a numbered heading.
func (o *outline) headingText(i int) string {
	h := o.entries[i]
	parts := []string{h.Text}
	for _, e := range o.entries[i+1:] {
		isNotes := e.form == bullet && h.form == headed && h.level < boldLevel
		if untitled := len(parts) == 1 && h.Text == "" && e.level == 0; !untitled && (!e.isItem() || isNotes) {
			break
		}
		parts = append(parts, e.Text)
	}
	// "Step 1b" has no number of its own, so it is part of step 1.
	for _, e := range o.entries[i+1:] {
		if e.level == 0 || e.level > h.level {
			continue
		}
		if h.form != headed || e.form == headed || !lettered().MatchString(e.Text) {
			break
		}
		parts = append(parts, e.Text)
	}
	return joinDetails(parts)
}
