package ui

import (
	"context"
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/pmode/pmode/pkg/internal/text"
)

// Request asks for permission to do something.
type Request struct {
	Question        string
	Subject, Reason string // what would be done, and why that needs asking; of any length
	Options         []Option
	Refusal         string // the value of the option that permits nothing
}

// Permit puts a request and returns the answer, which is the refusal if there is an error.
// Enter alone gives the first option only if the whole request is on the screen.
func (t Terminal) Permit(ctx context.Context, r Request) (string, error) {
	question, detail, start := r.Question, r.Subject+"\n\n"+r.Reason, ""
	if !t.fits(r) {
		// Plain output can be scrolled back to, which the inside of a form cannot.
		fmt.Fprintf(t.Out, "%s\n\n", text.Block(detail))
		lines := strings.Count(strings.TrimRight(r.Subject, "\n"), "\n") + 1
		question, detail, start = fmt.Sprintf("%s (%s, printed above)", question, text.Count(lines, "line")), "", r.Refusal
	}
	answer, err := t.Select(ctx, question, detail, r.Options, start)
	if err != nil {
		return r.Refusal, err
	}
	return answer, nil
}

// fits reports whether a form can show all of the request at once.
func (t Terminal) fits(r Request) bool {
	const (
		margin  = 4 // the form's border and cursor
		spare   = 4 // its blank lines and its help, and one more for where it wraps otherwise
		tabStop = 8
	)
	width, height := size(t.Out)
	if width <= margin || isDumb() {
		return false
	}
	all := r.Question + "\n" + r.Subject + "\n\n" + r.Reason
	for _, o := range r.Options {
		all += "\n" + o.Label
	}
	all = strings.ReplaceAll(text.Block(all), "\t", strings.Repeat(" ", tabStop))
	return strings.Count(ansi.Wrap(all, width-margin, ""), "\n")+1+spare <= height
}
