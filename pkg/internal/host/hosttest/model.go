//go:build hosts

package hosttest

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
)

// A wire is one of the formats in which hosts talk to a model.
type wire interface {
	parse(body []byte) (Request, error)
	send(w http.ResponseWriter, to Request, r reply)
}

// A reply is a step in one host's terms.
type reply struct {
	id    string
	text  string
	calls []toolCall
}

// A Model is a server on loopback that answers each request with the next step of a
// script. A request past the script's end fails the test.
type Model struct {
	// URL is the server's address, with no path.
	URL string

	rig *Rig

	mu        sync.Mutex
	main      thread
	subagents map[string]*thread // by task
	requests  []Request
	reviewer  reviewer
	ids       int
}

// A thread is what is left of one agent's script.
type thread struct {
	steps []Step
	then  func(result string) []Step // of the last call, if it has one
}

func newModel(r *Rig) *Model {
	m := &Model{rig: r, subagents: map[string]*thread{}}
	mux := http.NewServeMux()
	mux.Handle("POST /v1/chat/completions", m.handler(chatWire{}))
	mux.Handle("POST /v1/messages", m.handler(messagesWire{}))
	mux.Handle("POST /v1/responses", m.handler(responsesWire{}))
	mux.Handle("POST /v1beta/models/"+geminiModel+":streamGenerateContent", m.handler(geminiWire{}))
	mux.Handle("POST /v1beta/models/"+secondModel+":streamGenerateContent", m.handler(geminiWire{}))
	mux.HandleFunc("POST /v1beta/models/", geminiSideRequest)
	server := httptest.NewServer(mux)
	r.t.Cleanup(server.Close)
	m.URL = server.URL
	return m
}

// Script adds steps to the end of the script.
func (m *Model) Script(steps ...Step) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.main.steps = append(m.main.steps, steps...)
}

// Left returns the number of steps not yet played, those of subagents aside.
func (m *Model) Left() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(m.main.steps)
}

// Wait waits until the last step has been played.
func (m *Model) Wait() {
	m.rig.t.Helper()
	m.rig.Await("the script's last step", func() bool { return m.Left() == 0 })
}

// Requests returns the requests so far. Those that a host makes on the side, for a title
// for example, are left out and take no step.
func (m *Model) Requests() []Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

// Last returns the main agent's latest request, which is empty if it has made none.
func (m *Model) Last() Request {
	for _, r := range slices.Backward(m.Requests()) {
		if !r.Subagent {
			return r
		}
	}
	return Request{}
}

// Results returns what the main agent has read back from each of its tool calls.
func (m *Model) Results() []string { return m.Last().Texts("tool") }

func (m *Model) handler(format wire) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return // the host gave up on this request
		}
		req, err := format.parse(body)
		if err != nil {
			m.rig.t.Errorf("the model cannot read a request: %v\n%s", err, body)
			http.Error(w, "unreadable request", http.StatusBadRequest)
			return
		}
		answer, status := reply{id: "side", text: "A title"}, 0
		switch {
		case req.Told(reviewMark):
			answer, status = m.review(r, req, body)
		case len(req.Tools) > 0 && !req.side:
			answer, status = m.play(req)
		}
		if status != 0 {
			http.Error(w, `{"error":{"message":"scripted failure"}}`, status)
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		format.send(w, req, answer)
	}
}

// play records a request and returns the reply to it, or an HTTP error status.
func (m *Model) play(req Request) (reply, int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	th := m.threadOf(req)
	req.Subagent = th != &m.main
	m.requests = append(m.requests, req)
	if results := req.Texts("tool"); th.then != nil && len(results) > 0 {
		th.steps = append(th.then(results[len(results)-1]), th.steps...)
	}
	if len(th.steps) == 0 {
		m.rig.t.Errorf("request %d came after the script's end", len(m.requests))
		return reply{}, http.StatusBadRequest
	}
	step := th.steps[0]
	th.steps, th.then = th.steps[1:], nil

	answer := reply{id: m.newID("reply"), text: step.text}
	for _, a := range step.actions {
		call := m.translate(a)
		if s, ok := a.(subagent); ok {
			m.subagents[s.task] = &thread{steps: s.steps}
		}
		th.then = call.then
		answer.calls = append(answer.calls, call)
	}
	return answer, step.status
}

func (m *Model) translate(a action) toolCall {
	call, ok := a.(toolCall)
	if !ok {
		call = m.rig.Host.tool(a, m.rig)
	}
	if call.name == "" {
		m.rig.t.Errorf("%s has no tool for a %T step", m.rig.Host.Name(), a)
	}
	if call.args == nil {
		call.args = Object{}
	}
	call.id = m.newID("call")
	return call
}

// threadOf finds who sent a request: a subagent has its task as a user message.
func (m *Model) threadOf(req Request) *thread {
	prompts := strings.Join(req.Texts("user"), "\n")
	for task, th := range m.subagents {
		if strings.Contains(prompts, task) {
			return th
		}
	}
	return &m.main
}

func (m *Model) newID(kind string) string {
	m.ids++
	return fmt.Sprintf("%s_%d", kind, m.ids)
}

// report describes the conversation, for the log of a test that failed.
func (m *Model) report() string {
	var b strings.Builder
	fmt.Fprintf(&b, "the model had %d requests and has %d steps left; it last read:", len(m.Requests()), m.Left())
	for _, msg := range m.Last().Messages {
		fmt.Fprintf(&b, "\n%9s: %.300q", msg.Role, msg.Text)
	}
	return b.String()
}
