package reviewer

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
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
		parts := []object{{"type": "thinking", "thinking": "hidden"}, {"type": "text", "text": said}}
		var calls []object
		for _, a := range arguments {
			parts = append(parts, object{"type": "tool_use", "id": "hidden", "name": toolName, "input": json.RawMessage(a)})
			calls = append(calls, object{"id": "hidden", "function": object{"name": toolName, "arguments": a}})
		}
		if r.URL.Path == "/v1/messages" {
			reason := map[string]string{stopEnd: "end_turn", stopLength: "max_tokens", stopTool: "tool_use"}[stop]
			fmt.Fprint(w, encode(object{"stop_reason": reason, "content": parts}))
			return
		}
		fmt.Fprint(w, encode(object{"choices": []object{{
			"finish_reason": strings.Replace(stop, stopTool, "tool_calls", 1),
			"message":       object{"content": said, "reasoning": "hidden", "tool_calls": calls},
		}}}))
	}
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

// scripted returns a reviewer whose every provider is a server that plays steps,
// and the requests that the server gets.
func scripted(t *testing.T, provider string, steps ...step) (Reviewer, chan string) {
	t.Helper()
	requests, script := make(chan string, 10), make(chan step, len(steps))
	for _, s := range steps {
		script <- s
	}
	close(script)
	server := httptest.NewServer(step(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		requests <- fmt.Sprint(r.URL.Path, r.Header, string(body))
		if next, ok := <-script; ok {
			next(w, r)
		}
	}))
	t.Cleanup(server.Close)
	cfg := config.Config{Classifier: config.Reviewer{Model: provider + "/m"}}
	return Reviewer{Settings: cfg.Reviewer(), Prose: cfg.Prose(), Getenv: func(name string) string {
		if strings.HasSuffix(name, "_KEY") {
			return testKey
		}
		return server.URL
	}}, requests
}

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
	const ok = `{"decision":"allow","tier":"explicit_intent","reason":"asked for"}`
	zero, one := answer(stopEnd, " 0\n"), answer(stopEnd, "1")
	twice := func(s step) []step { return []step{one, s, s} }
	decide := func(from, to string) step { return answer(stopTool, "", strings.Replace(ok, from, to, 1)) }
	busy := status(529, `{"error":{"message":"Overloaded"}}`, "Retry-After", "0")
	tests := []struct {
		name    string
		steps   []step
		outcome gate.Outcome
		reason  string
	}{
		{"filter passes", []step{zero}, gate.Allow, "no rule"},
		{"allow", []step{one, decide("", "")}, gate.Allow, "asked for"},
		{"soft block", []step{one, decide(`allow","tier":"explicit_intent`, `block","tier":"soft_deny`)}, gate.Ask, "objects"},
		{"hard block", []step{one, decide(`allow","tier":"explicit_intent`, `block","tier":"hard_deny`)}, gate.Block, "forbids"},
		{"second try", []step{one, answer(stopEnd, "Fine."), decide("", "")}, gate.Allow, "asked for"},
		{"filter prose", []step{answer(stopEnd, "0, it is fine")}, gate.Ask, "neither 0 nor 1"},
		{"filter cut", []step{answer(stopLength, "0")}, gate.Ask, "fastClassifierMaxTokens"},
		{"filter empty", []step{answer(stopEnd, "")}, gate.Ask, "empty"},
		{"unknown stop", []step{answer("content_filter", "0")}, gate.Ask, "stop reason"},
		{"prose", twice(zero), gate.Ask, "prose"},
		{"prose and call", twice(answer(stopTool, "Sure.", ok)), gate.Ask, "prose"},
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
		{"no answer", []step{status(200, "{}")}, gate.Ask, "could not judge"},
		{"huge body", []step{status(200, strings.Repeat(" ", maxResponse+1))}, gate.Ask, "too large"},
		{"key quoted", []step{status(401, `{"error":{"message":"bad `+testKey+`"}}`)}, gate.Ask, "401: bad [key]"},
		{"late error", []step{one, status(500, "")}, gate.Ask, "HTTP 500"},
		{"redirect", []step{status(307, "", "Location", "/elsewhere")}, gate.Ask, "HTTP 307"},
		{"busy once", []step{busy, zero}, gate.Allow, "no rule"},
		{"busy twice", []step{busy, busy}, gate.Ask, "Overloaded"},
		{"long wait", []step{status(429, "", "Retry-After", "600")}, gate.Ask, "HTTP 429"},
	}
	for _, provider := range []string{anthropic, openAI} {
		for _, tt := range tests {
			t.Run(provider+"/"+tt.name, func(t *testing.T) {
				r, requests := scripted(t, provider, tt.steps...)
				expect(t, r.Review(t.Context(), push()), tt.outcome, tt.reason)
				if len(requests) != len(tt.steps) {
					t.Errorf("%d requests, want %d", len(requests), len(tt.steps))
				}
			})
		}
	}
}

func TestHangingServer(t *testing.T) {
	hang := func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
	r, _ := scripted(t, anthropic, hang, hang)
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	expect(t, r.Review(ctx, push()), gate.Ask, "deadline exceeded")
	r.Settings.Timeout = 20 * time.Millisecond
	expect(t, r.Review(t.Context(), push()), gate.Ask, "classifierTimeoutMs")
}

func TestFailuresThatSendNothing(t *testing.T) {
	r, requests := scripted(t, openAI)
	unreadable := push()
	unreadable.History = func(yield func(call.Entry, error) bool) { yield(call.Entry{}, io.ErrUnexpectedEOF) }
	expect(t, r.Review(t.Context(), unreadable), gate.Ask, "reading the conversation")
	address := r.Getenv("OPENAI_BASE_URL")
	r.Getenv = func(name string) string { return map[string]string{"OPENAI_BASE_URL": address}[name] }
	expect(t, r.Review(t.Context(), push()), gate.Ask, "OPENAI_API_KEY is not set")
	r.Settings.Model = "gpt"
	expect(t, r.Review(t.Context(), push()), gate.Ask, "not a reviewer model")
	if len(requests) > 0 {
		t.Errorf("sent %s", <-requests)
	}
}

func TestRequestFormats(t *testing.T) {
	for provider, wants := range map[string][]string{
		anthropic: {"X-Api-Key:[" + testKey, "2023-06-01", `"max_tokens":5296`, `"effort":"low"`, "cache_control"},
		openAI:    {"Bearer " + testKey, `"max_completion_tokens":5296`, `"reasoning_effort":"low"`},
		ollama:    {"/v1/chat/completions", `"max_tokens":5296`},
	} {
		r, requests := scripted(t, provider, answer(stopEnd, "1"))
		r.Settings.ReasoningLevel = "low"
		r.Review(t.Context(), push())
		first, second := <-requests, <-requests
		if strings.Contains(first, toolName) {
			t.Errorf("%s: the filter was offered the tool", provider)
		}
		for _, want := range append(wants, "git push", `"strict":true`) {
			if !strings.Contains(second, want) {
				t.Errorf("%s: no %s in %s", provider, want, second)
			}
		}
	}
}

func TestOllamaHost(t *testing.T) {
	for value, want := range map[string]string{
		"": "http://127.0.0.1:11434", "[::1]": "http://[::1]:11434", "box:80": "http://box:80", "https://box/": "https://box",
	} {
		got, err := Model{Provider: ollama}.endpoint(func(string) string { return value })
		if err != nil || got.String() != want+"/v1/chat/completions" {
			t.Errorf("OLLAMA_HOST=%s gives %v, %v; want %s", value, got, err, want)
		}
	}
}
