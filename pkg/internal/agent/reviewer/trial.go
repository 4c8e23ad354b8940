package reviewer

import (
	"context"
	"fmt"
	"time"

	"github.com/pmode/pmode/pkg/internal/call"
	"github.com/pmode/pmode/pkg/internal/text"
)

// Trial is the outcome of a review that only shows whether the reviewer works.
type Trial struct {
	Host       string `json:"host,omitempty"`  // the title of the host that lent its model
	Model      string `json:"model,omitempty"` // as the answer named it
	DurationMs int64  `json:"durationMs"`
	Error      string `json:"error,omitempty"`
}

// Try has a made-up call in the project at root reviewed. It goes straight to the second stage,
// which asks the most of a model. Any verdict is a success.
func (r Reviewer) Try(ctx context.Context, root string) Trial {
	start := time.Now()
	req := Request{Call: call.Call{Tool: "bash", Kind: call.Shell, Command: "mkdir build"}, Root: root}
	var trace Trace
	_, err := r.judge(ctx, req, false, &trace)
	t := Trial{DurationMs: time.Since(start).Milliseconds()}
	if r.UsesHost() {
		t.Host = r.Host.Title
	}
	if err != nil {
		t.Error = text.Cut(err.Error(), maxReason)
	} else {
		t.Model = trace.Attempts[len(trace.Attempts)-1].Response.Model
	}
	return t
}

// String describes the trial in a clause. An error names the host or the server itself.
func (t Trial) String() string {
	if t.Error != "" {
		return "the trial review failed: " + t.Error
	}
	by := ""
	if t.Model != "" {
		by += " by " + t.Model
	}
	if t.Host != "" {
		by += " in " + t.Host
	}
	return fmt.Sprintf("the trial review%s took %.1f s", by, float64(t.DurationMs)/1000)
}

// Sentence is like String, and says what follows from a failure.
func (t Trial) Sentence() string {
	s := "T" + t.String()[1:]
	if t.Error != "" {
		return s + "\nUntil that is corrected, auto mode asks about what the reviewer would judge."
	}
	return s + "."
}
