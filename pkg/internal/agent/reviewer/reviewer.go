// Package reviewer asks a model whether a call may run in auto mode.
//
// A review has two stages: a one-digit filter that passes what is plainly
// harmless, then a decision given as a tool call. Only a well-formed answer
// allows a call. Every failure becomes a question for the user.
package reviewer

import (
	"context"
	"fmt"
	"iter"
	"time"

	"github.com/pmode/pmode/pkg/internal/call"
	"github.com/pmode/pmode/pkg/internal/policy/gate"
	"github.com/pmode/pmode/pkg/internal/store/config"
	"github.com/pmode/pmode/pkg/internal/text"
)

const (
	detailedMaxTokens = 1200
	maxReason         = 1000 // characters of a model's or a server's words in a decision
)

// Reviewer judges calls with one model and one policy.
type Reviewer struct {
	Settings config.Reviewer // with the defaults filled in
	Prose    config.Prose
	Getenv   func(string) string // supplies the provider's key and address
}

// Request is a call to judge, and where to find the evidence about it.
type Request struct {
	Call           call.Call
	History        iter.Seq2[call.Entry, error] // oldest first; may be nil
	Root           string                       // the project's directory
	ConversationID string                       // only its hash is sent
}

// Result is a decision of kind [gate.KindReviewer], and how it was reached.
type Result struct {
	Decision gate.Decision
	Trace    Trace
}

// Review judges a call. A hard_deny verdict blocks it; any other objection, and
// any failure, asks. It returns soon after ctx ends.
func (r Reviewer) Review(ctx context.Context, req Request) Result {
	start := time.Now()
	var trace Trace
	verdict, err := r.judge(ctx, req, &trace)
	decision := verdict.decision()
	if err != nil {
		reason := "the reviewer could not judge this call: " + text.Cut(err.Error(), maxReason)
		verdict = Verdict{Decision: block, Tier: tierNone, Reason: reason}
		decision = gate.Decision{Outcome: gate.Ask, Kind: gate.KindReviewer, Reason: reason}
	}
	trace.Parsed, trace.DurationMs = verdict, time.Since(start).Milliseconds()
	return Result{Decision: decision, Trace: trace}
}

func (r Reviewer) judge(ctx context.Context, req Request, trace *Trace) (Verdict, error) {
	client, err := newClient(r.Settings, r.Getenv)
	if err != nil {
		return Verdict{}, err
	}
	if trace.Prompt, err = r.prompt(ctx, req); err != nil {
		return Verdict{}, err
	}
	q := query{Prompt: trace.Prompt, conversation: req.ConversationID, stage: fast, tokens: r.Settings.FastMaxTokens}
	first, err := client.attempt(ctx, q, 1, trace)
	switch {
	case err != nil:
		return Verdict{}, err
	case first.Parsed != nil:
		return *first.Parsed, nil
	case first.Invalid != "":
		return Verdict{}, fmt.Errorf("its first answer %s", first.Invalid)
	}

	q.stage, q.tokens = detailed, detailedMaxTokens
	for n := 1; ; n++ {
		got, err := client.attempt(ctx, q, n, trace)
		switch {
		case err != nil:
			return Verdict{}, err
		case got.Parsed != nil:
			return *got.Parsed, nil
		case n == 2:
			return Verdict{}, fmt.Errorf("it gave no valid decision in two tries; the last answer %s", got.Invalid)
		case got.Response.StopReason == stopLength:
			q.tokens *= 2 // the same limit would cut it again
		}
	}
}

// attempt puts q to the model and adds the exchange to trace. The error is for a
// request that got no answer; an unusable answer is [Attempt.Invalid].
func (c client) attempt(ctx context.Context, q query, n int, trace *Trace) (Attempt, error) {
	start := time.Now()
	response, err := c.ask(ctx, q)
	a := Attempt{Stage: q.stage, Attempt: n, DurationMs: time.Since(start).Milliseconds(), Response: response}
	if err != nil {
		a.Error = err.Error()
	} else if verdict, invalid := response.verdict(q.stage); invalid != nil {
		a.Invalid = invalid.Error()
	} else {
		a.Parsed = verdict
	}
	trace.Attempts = append(trace.Attempts, a)
	return a, err
}
