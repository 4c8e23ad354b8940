package reviewer

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/pmode/pmode/pkg/internal/policy/gate"
)

// lent is a host's model that says the same to every question.
type lent struct {
	said  string
	err   error
	asked []Question
}

func (l *lent) Ask(_ context.Context, q Question) (Response, error) {
	l.asked = append(l.asked, q)
	return Response{StopReason: StopEnd, Text: l.said}, l.err
}

func TestWhoAnswers(t *testing.T) {
	const api = "the API"
	tests := []struct {
		model       string
		anyProvider bool
		want        string // the model that the host is asked for
	}{
		{"host", false, ""},
		{"host/haiku", false, "haiku"},
		{"host/openrouter/a/b", true, "openrouter/a/b"},
		{"openrouter/a/b", true, "openrouter/a/b"},
		{"openai/without-key", true, "openai/without-key"},
		{"anthropic/with-key", true, api},
		{"ollama/m", true, api},
		{"anthropic/with-key", false, api},
	}
	for _, tt := range tests {
		model := &lent{said: "0"}
		r, _ := scripted(tt.model, answer(StopEnd, "0"))
		r.Getenv, r.Host = env("PMODE_ANTHROPIC_API_KEY", testKey), Host{Model: model, AnyProvider: tt.anyProvider}
		expect(t, r.Review(t.Context(), push()), gate.Allow, "no rule")
		got := api
		if len(model.asked) > 0 {
			got = model.asked[0].Model
		}
		if got != tt.want {
			t.Errorf("%s went to %q, want %q", tt.model, got, tt.want)
		}
	}
}

func TestHostIsAskedForText(t *testing.T) {
	model := &lent{said: explicitAllow}
	r, _ := scripted("host")
	r.Host = Host{Title: "Some Host", Model: model}
	expect(t, r.Review(t.Context(), push()), gate.Allow, "asked for")
	if q := model.asked[1]; strings.Contains(q.Text, toolName) || !strings.Contains(q.Text, "one JSON object") {
		t.Errorf("the second question was %s", q.Text)
	}

	model.err = errors.New("not logged in")
	expect(t, r.Review(t.Context(), push()), gate.Ask, "Some Host: not logged in")
}

func TestTrialTakesTheSecondStage(t *testing.T) {
	r, server := scripted("openai/m", answer(stopTool, "", explicitAllow), status(400, "no tools here"))
	contains(t, r.Try(t.Context(), t.TempDir()).String(), "by m took")
	contains(t, r.Try(t.Context(), t.TempDir()).String(), "failed", "no tools here")
	contains(t, server.requests[0], toolName)
}
