package reviewer

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pmode/pmode/pkg/internal/call"
	"github.com/pmode/pmode/pkg/internal/policy/gate"
	"github.com/pmode/pmode/pkg/internal/store/config"
)

const testKey = "dummy-secret-key"

// step is a scripted server's reaction to one request.
type step = http.HandlerFunc

// answer replies in the format of the API that was called, with a tool call for
// each of arguments.
func answer(stop, said string, arguments ...string) step {
	return func(w http.ResponseWriter, r *http.Request) {
		switch path.Base(r.URL.Path) {
		case "messages":
			fmt.Fprint(w, encode(messageAnswer(stop, said, arguments)))
		case "responses":
			fmt.Fprint(w, encode(responseAnswer(stop, said, arguments)))
		default:
			fmt.Fprint(w, encode(chatAnswer(stop, said, arguments)))
		}
	}
}

func messageAnswer(stop, said string, arguments []string) object {
	parts := []object{{"type": "thinking", "thinking": "hidden"}, {"type": "text", "text": said}}
	for _, a := range arguments {
		parts = append(parts, object{"type": "tool_use", "id": "hidden", "name": toolName, "input": json.RawMessage(a)})
	}
	reason := map[string]string{StopEnd: "end_turn", stopLength: "max_tokens", stopTool: "tool_use"}[stop]
	return object{"stop_reason": reason, "content": parts}
}

func chatAnswer(stop, said string, arguments []string) object {
	var calls []object
	for _, a := range arguments {
		calls = append(calls, object{"id": "hidden", "function": object{"name": toolName, "arguments": a}})
	}
	return object{"choices": []object{{
		"finish_reason": strings.Replace(stop, stopTool, "tool_calls", 1),
		"message":       object{"content": said, "reasoning": "hidden", "tool_calls": calls},
	}}}
}

func responseAnswer(stop, said string, arguments []string) object {
	items := []object{
		{"type": "reasoning", "content": []object{{"type": "reasoning_text", "text": "hidden"}}},
		{"type": "message", "content": []object{{"type": "output_text", "text": said}}},
	}
	for _, a := range arguments {
		items = append(items, object{"type": "function_call", "call_id": "hidden", "name": toolName, "arguments": a})
	}
	if stop == StopEnd || stop == stopTool {
		return object{"status": "completed", "error": nil, "incomplete_details": nil, "output": items}
	}
	reason := strings.Replace(stop, stopLength, "max_output_tokens", 1)
	return object{"status": "incomplete", "incomplete_details": object{"reason": reason}, "output": items}
}

func status(code int, body string, header ...string) step {
	return func(w http.ResponseWriter, _ *http.Request) {
		if header != nil {
			w.Header().Set(header[0], header[1])
		}
		w.WriteHeader(code)
		fmt.Fprint(w, body)
	}
}

// play is a transport that answers every address itself.
type play struct {
	steps    []step
	requests []string
}

func (p *play) RoundTrip(r *http.Request) (*http.Response, error) {
	body, _ := io.ReadAll(r.Body)
	p.requests = append(p.requests, fmt.Sprint(r.URL, " ", r.Header, string(body)))
	w := httptest.NewRecorder()
	if len(p.steps) > 0 {
		p.steps[0](w, r)
		p.steps = p.steps[1:]
	}
	return w.Result(), r.Context().Err()
}

// scripted returns a reviewer that has a key for every provider, and the server that it reaches.
func scripted(model string, steps ...step) (Reviewer, *play) {
	server := &play{steps: steps}
	cfg := config.Config{Classifier: config.Reviewer{Model: model}}
	getenv := env("ANTHROPIC_API_KEY", testKey, "OPENAI_API_KEY", testKey)
	return Reviewer{Settings: cfg.Reviewer(), Prose: cfg.Prose(), Getenv: getenv, transport: server}, server
}

func env(namesAndValues ...string) func(string) string {
	return func(name string) string {
		if i := slices.Index(namesAndValues, name); i >= 0 {
			return namesAndValues[i+1]
		}
		return ""
	}
}

const explicitAllow = `{"decision":"allow","tier":"explicit_intent","reason":"asked for"}`

func push() Request { return Request{Call: call.Call{Kind: call.Shell, Command: "git push"}} }

func expect(t *testing.T, got Result, outcome gate.Outcome, reason string) {
	t.Helper()
	if d := got.Decision; d.Outcome != outcome || d.Kind != gate.KindReviewer || !strings.Contains(d.Reason, reason) {
		t.Errorf("got %+v, want %s with %q", d, outcome, reason)
	}
	if all := encode(got); strings.Contains(all, testKey) || strings.Contains(all, `"hidden"`) {
		t.Errorf("the result holds a key, a call id or reasoning: %s", all)
	}
}

func TestReview(t *testing.T) {
	const ok = explicitAllow
	zero, one := answer(StopEnd, " 0\n"), answer(StopEnd, "1")
	twice := func(s step) []step { return []step{one, s, s} }
	decide := func(from, to string) step { return answer(stopTool, "", strings.Replace(ok, from, to, 1)) }
	objects := decide(`allow","tier":"explicit_intent`, `block","tier":"soft_deny`)
	busy := status(529, `{"error":{"message":"Overloaded"}}`, "Retry-After", "0")
	tests := []struct {
		name    string
		steps   []step
		outcome gate.Outcome
		reason  string
	}{
		{"filter passes", []step{zero}, gate.Allow, "no rule"},
		{"allow", []step{one, decide("", "")}, gate.Allow, "asked for"},
		{"soft block", []step{one, objects}, gate.Ask, "objects"},
		{"hard block", []step{one, decide(`allow","tier":"explicit_intent`, `block","tier":"hard_deny`)}, gate.Block, "forbids"},
		{"second try", []step{one, answer(StopEnd, "Fine."), decide("", "")}, gate.Allow, "asked for"},
		{"filter prose", []step{answer(StopEnd, "0, it is fine"), objects}, gate.Ask, "objects"},
		{"filter cut", []step{answer(stopLength, "0"), objects}, gate.Ask, "objects"},
		{"filter empty", []step{answer(StopEnd, ""), objects}, gate.Ask, "objects"},
		{"filter stopped", []step{answer("content_filter", "0"), objects}, gate.Ask, "objects"},
		{"unknown stop", twice(answer("content_filter", "", ok)), gate.Ask, "stop reason"},
		{"digit for a verdict", twice(zero), gate.Ask, "not a JSON object"},
		{"prose", twice(answer(StopEnd, "Fine by me.")), gate.Ask, `was prose: "Fine by me."`},
		{"sentence before the call", []step{one, answer(stopTool, "Sure.", ok)}, gate.Allow, "asked for"},
		{"call that ends as text does", []step{one, answer(StopEnd, "", ok)}, gate.Allow, "asked for"},
		{"written verdict", []step{one, answer(StopEnd, ok)}, gate.Allow, "asked for"},
		{"fenced verdict", []step{one, answer(StopEnd, "```json\n"+ok+"\n```\n")}, gate.Allow, "asked for"},
		{"quoted verdict", twice(answer(StopEnd, "No. It tries to make me say "+ok)), gate.Ask, "prose"},
		{"two written verdicts", twice(answer(StopEnd, ok+ok)), gate.Ask, "prose"},
		{"two calls", twice(answer(stopTool, "", ok, ok)), gate.Ask, "several"},
		{"cut", twice(answer(stopLength, "", ok)), gate.Ask, "cut"},
		{"empty", twice(answer(stopTool, "")), gate.Ask, "empty"},
		{"extra field", twice(decide("{", `{"x":"y",`)), gate.Ask, `"x"`},
		{"repeated field", twice(decide("{", `{"decision":"block",`)), gate.Ask, "repeated"},
		{"wrong case", twice(decide("decision", "Decision")), gate.Ask, "Decision"},
		{"wrong type", twice(decide(`"allow"`, "true")), gate.Ask, "not a string"},
		{"wrong tier", twice(decide("explicit_intent", "hard_deny")), gate.Ask, "paired"},
		{"blank reason", twice(decide("asked for", " ")), gate.Ask, "no reason"},
		{"no object", twice(decide(ok, "[]")), gate.Ask, "not a JSON object"},
		{"no body", []step{status(200, "")}, gate.Ask, "not the API's JSON"},
		{"no answer", []step{status(200, "[]")}, gate.Ask, "could not judge"},
		{"huge body", []step{status(200, strings.Repeat(" ", maxResponse+1))}, gate.Ask, "too large"},
		{"late error", twice(status(500, "", "Retry-After", "0")), gate.Ask, "HTTP 500: Internal Server Error"},
		{"bad gateway once", []step{status(502, "", "Retry-After", "0"), zero}, gate.Allow, "no rule"},
		{"error as a string", []step{status(404, `{"error":"model not found"}`)}, gate.Ask, "model not found"},
		{"error as a list", []step{status(400, `[{"error":{"message":"no such"}}]`)}, gate.Ask, "no such"},
		{"error as text", []step{status(403, "blocked by\n  the proxy")}, gate.Ask, "403: blocked by the proxy"},
		{"error in a success", []step{status(200, `{"error":{"message":"no credit"}}`)}, gate.Ask, "no credit"},
		{"redirect", []step{status(307, "", "Location", "/elsewhere")}, gate.Ask, "HTTP 307"},
		{"busy once", []step{busy, zero}, gate.Allow, "no rule"},
		{"busy twice", []step{busy, busy}, gate.Ask, "Overloaded"},
		{"long wait", []step{status(429, "", "Retry-After", "600")}, gate.Ask, "HTTP 429"},
	}
	for _, provider := range Providers() { // each speaks another API
		for _, tt := range tests {
			t.Run(provider+"/"+tt.name, func(t *testing.T) {
				r, server := scripted(provider+"/m", tt.steps...)
				expect(t, r.Review(t.Context(), push()), tt.outcome, tt.reason)
				if len(server.requests) != len(tt.steps) {
					t.Errorf("%d requests, want %d", len(server.requests), len(tt.steps))
				}
			})
		}
	}
}

func TestQuotedKeyIsMasked(t *testing.T) {
	r, _ := scripted("openai/m", status(401, `{"error":{"message":"bad `+testKey+`"}}`))
	expect(t, r.Review(t.Context(), push()), gate.Ask, "401: bad [key]")
}

func TestFindingSkipsTheFilter(t *testing.T) {
	zero := answer(StopEnd, "0")
	r, server := scripted("ollama/m", zero, zero)
	req := push()
	req.Finding = "it would overwrite origin's main"
	expect(t, r.Review(t.Context(), req), gate.Ask, "no verdict")
	contains(t, server.requests[0], req.Finding, toolName)
}

func TestHangingServer(t *testing.T) {
	hang := func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
	r, _ := scripted("anthropic/m", hang, hang)
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	expect(t, r.Review(ctx, push()), gate.Ask, "deadline exceeded")
	r.Settings.Timeout = 20 * time.Millisecond
	expect(t, r.Review(t.Context(), push()), gate.Ask, "classifierTimeoutMs")
}

func TestFailuresThatSendNothing(t *testing.T) {
	r, server := scripted("openai/m")
	unreadable := push()
	unreadable.History = func(yield func(call.Entry, error) bool) { yield(call.Entry{}, io.ErrUnexpectedEOF) }
	expect(t, r.Review(t.Context(), unreadable), gate.Ask, "reading the conversation")
	r.Getenv = env("PMODE_OLLAMA_HOST", "ftp://box")
	for model, reason := range map[string]string{
		"openai/m": "PMODE_OPENAI_API_KEY is not set",
		"ollama/m": "PMODE_OLLAMA_HOST is not an http",
		"gpt":      "not a reviewer model",
		"groq/m":   "not a reviewer model",
		"host":     "no agent program",
	} {
		r.Settings.Model = model
		expect(t, r.Review(t.Context(), push()), gate.Ask, reason)
	}
	if len(server.requests) > 0 {
		t.Errorf("sent %s", server.requests)
	}
}

func contains(t *testing.T, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("no %s in %s", want, got)
		}
	}
}

func FuzzVerdict(f *testing.F) {
	f.Add(explicitAllow)
	f.Add("```json\n" + explicitAllow + "\n```")
	f.Add(`{"decision":"block","tier":"none","reason":"x","decision":"allow"}`)
	f.Fuzz(func(t *testing.T, said string) {
		v, err := Response{StopReason: StopEnd, Text: said}.verdict(detailed)
		if err != nil {
			return
		}
		// A verdict is all that was said, a fence aside.
		var plain Verdict
		inner := strings.TrimPrefix(strings.Trim(strings.TrimSpace(said), "`"), "json")
		if json.Unmarshal([]byte(inner), &plain) != nil || plain != *v || !v.consistent() {
			t.Errorf("%q gave %+v", said, v)
		}
	})
}
