// Package plan finds the steps of a plan in a model's Markdown and tracks
// which of them are done.
package plan

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pmode/pmode/pkg/internal/text"
)

// Status says how far a plan has come.
type Status string

// The statuses, in the order that a plan passes through them.
const (
	Proposed  Status = "proposed"
	Executing Status = "executing"
	Complete  Status = "complete"
)

// Step is one step of a plan. Its number is unique within the plan.
type Step struct {
	Number int    `json:"number"`
	Text   string `json:"text"`
	Done   bool   `json:"done"`
}

// Plan is a list of steps and their progress. A nil Plan has no steps.
type Plan struct {
	Status Status `json:"status"`
	Steps  []Step `json:"steps"`
}

// Mark sets whether step n is done. Finishing the last open step of an
// executing plan completes it, and reopening a step of a complete plan resumes it.
func (p *Plan) Mark(n int, done bool) error {
	step, err := p.step(n)
	if err != nil {
		return err
	}
	step.Done = done
	switch {
	case p.Status == Executing && len(p.Open()) == 0:
		p.Status = Complete
	case p.Status == Complete && !done:
		p.Status = Executing
	}
	return nil
}

// Toggle marks step n done if it is open, and open if it is done.
func (p *Plan) Toggle(n int) error {
	step, err := p.step(n)
	if err != nil {
		return err
	}
	return p.Mark(n, !step.Done)
}

// Progress counts the steps that are done, and all steps.
func (p *Plan) Progress() (done, total int) {
	total = len(p.steps())
	return total - len(p.Open()), total
}

// Open returns the steps that are not done yet.
func (p *Plan) Open() []Step {
	return slices.DeleteFunc(slices.Clone(p.steps()), func(s Step) bool { return s.Done })
}

// Checklist returns a line for each step, such as "☑ 2. Update the README",
// that is safe to print on a terminal.
func (p *Plan) Checklist() []string {
	var lines []string
	for _, s := range p.steps() {
		box := "☐"
		if s.Done {
			box = "☑"
		}
		lines = append(lines, fmt.Sprintf("%s %d. %s", box, s.Number, text.Line(s.Text)))
	}
	return lines
}

func (p *Plan) steps() []Step {
	if p == nil {
		return nil
	}
	return p.Steps
}

func (p *Plan) step(n int) (*Step, error) {
	steps := p.steps()
	if len(steps) == 0 {
		return nil, errors.New("there is no plan, so there are no steps to mark")
	}
	i := slices.IndexFunc(steps, func(s Step) bool { return s.Number == n })
	if i < 0 {
		return nil, fmt.Errorf("the plan has no step %d: choose from %s", n, numberRanges(steps))
	}
	return &steps[i], nil
}

// numberRanges lists the steps' numbers in the form "1-3, 5".
func numberRanges(steps []Step) string {
	var ranges []string
	for first := 0; first < len(steps); {
		last := first
		for last+1 < len(steps) && steps[last+1].Number == steps[last].Number+1 {
			last++
		}
		r := strconv.Itoa(steps[first].Number)
		if last > first {
			r += "-" + strconv.Itoa(steps[last].Number)
		}
		ranges = append(ranges, r)
		first = last + 1
	}
	return strings.Join(ranges, ", ")
}
