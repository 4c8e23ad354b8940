package reviewer

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/pmode/pmode/pkg/internal/store/config"
)

const (
	maxResponse      = 1 << 20
	statusOverloaded = 529 // Anthropic's own
	defaultPause     = 500 * time.Millisecond

	// minSecret is the length below which a key is a placeholder for a local
	// server, such as "x". Masking that would garble the answer.
	minSecret = 8
)

// object is a JSON object in a request.
type object = map[string]any

// query is one stage's question.
type query struct {
	Prompt
	conversation string
	stage        string
	tokens       int // for the visible answer
}

func (q query) instruction() string {
	if q.stage == fast {
		return q.FastInstruction
	}
	return q.DetailedInstruction
}

// client talks to one model.
type client struct {
	model    Model
	endpoint *url.URL
	key      string
	level    string
	timeout  time.Duration
}

func newClient(s config.Reviewer, getenv func(string) string) (client, error) {
	model, err := ParseModel(s.Model)
	if err != nil {
		return client{}, err
	}
	if variable := model.MissingEnv(getenv); variable != "" {
		return client{}, fmt.Errorf("%s is not set: export it where the agent starts, or choose another model with `pmode automode model`", variable)
	}
	_, key := model.key(getenv)
	endpoint, err := model.endpoint(getenv)
	return client{model: model, endpoint: endpoint, key: key, level: s.ReasoningLevel, timeout: s.Timeout}, err
}

// maxTokens adds room for reasoning, which every provider counts as output.
func (c client) maxTokens(q query) int {
	switch c.level {
	case "":
		return q.tokens
	case "low":
		return q.tokens + 4096
	case "medium":
		return q.tokens + 8192
	case "high":
		return q.tokens + 16384
	}
	return q.tokens + 32768
}

// ask returns the model's answer to q.
func (c client) ask(ctx context.Context, q query) (*Response, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, c.timeout,
		fmt.Errorf("autoMode.classifierTimeoutMs allows %v", c.timeout))
	defer cancel()

	exchange := c.chatCompletion
	if c.model.Provider == anthropic {
		exchange = c.message
	}
	r, err := exchange(ctx, q)
	switch {
	case err != nil && ctx.Err() != nil:
		return nil, fmt.Errorf("%s did not answer in time: %w", c.endpoint.Host, context.Cause(ctx))
	case err != nil:
		return nil, errors.New(c.mask(err.Error()))
	}
	r.Model, r.Timestamp = cmp.Or(r.Model, c.model.ID), time.Now().UnixMilli()
	r.Usage.Total = r.Usage.Input + r.Usage.Output + r.Usage.CacheRead + r.Usage.CacheWrite
	return r, nil
}

// post sends request and decodes the answer into reply. A busy server gets a
// second try if the wait that it asks for ends before ctx does.
func (c client) post(ctx context.Context, header http.Header, request object, reply any) error {
	payload, err := json.Marshal(request)
	if err != nil {
		return err
	}
	header.Set("Content-Type", "application/json")
	body, err := c.send(ctx, header, payload)
	if refusal, ok := errors.AsType[*statusError](err); ok && refusal.busy() && pause(ctx, refusal.retryAfter) {
		body, err = c.send(ctx, header, payload)
	}
	if err != nil {
		return err
	}
	if err := json.Unmarshal(body, reply); err != nil {
		return fmt.Errorf("the reply from %s is not the API's JSON: %w", c.endpoint.Host, err)
	}
	return nil
}

func (c client) send(ctx context.Context, header http.Header, payload []byte) ([]byte, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, c.endpoint.String(), bytes.NewReader(payload))
	if err != nil {
		return nil, err
	}
	req.Header = header
	// A transport follows no redirect, which would take the key and the prompt elsewhere.
	resp, err := http.DefaultTransport.RoundTrip(req)
	if err != nil {
		return nil, fmt.Errorf("cannot reach %s: %w", c.endpoint.Host, err)
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(http.MaxBytesReader(nil, resp.Body, maxResponse))
	if err != nil {
		return nil, fmt.Errorf("reading the reply from %s: %w", c.endpoint.Host, err)
	}
	body = []byte(c.mask(string(body)))
	if resp.StatusCode != http.StatusOK {
		return nil, newStatusError(c.endpoint.Host, resp, body)
	}
	return body, nil
}

// mask hides the key, which some servers quote when they refuse it.
func (c client) mask(s string) string {
	if len(c.key) < minSecret {
		return s
	}
	return strings.ReplaceAll(s, c.key, "[key]")
}

// pause waits for d, unless ctx would end first.
func pause(ctx context.Context, d time.Duration) bool {
	if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) <= d {
		return false
	}
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

// statusError is a server's refusal.
type statusError struct {
	host, message string
	code          int
	retryAfter    time.Duration
}

func newStatusError(host string, resp *http.Response, body []byte) *statusError {
	e := &statusError{host: host, code: resp.StatusCode, message: http.StatusText(resp.StatusCode), retryAfter: defaultPause}
	var reply struct{ Error struct{ Message string } }
	if json.Unmarshal(body, &reply) == nil {
		e.message = cmp.Or(reply.Error.Message, e.message)
	}
	if seconds, err := strconv.ParseUint(resp.Header.Get("Retry-After"), 10, 32); err == nil {
		e.retryAfter = time.Duration(seconds) * time.Second
	}
	return e
}

func (e *statusError) Error() string {
	return fmt.Sprintf("%s answered HTTP %d: %s", e.host, e.code, e.message)
}

func (e *statusError) busy() bool {
	return e.code == http.StatusTooManyRequests || e.code == http.StatusServiceUnavailable || e.code == statusOverloaded
}
