//go:build hosts

package hosttest

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
)

// An RPC is pi in its RPC mode, until [RPC.Close] or the end of the test.
type RPC struct {
	rig   *Rig
	stdin io.WriteCloser
	ended chan struct{} // closed once pi has exited and every event is stored
	next  int           // the first event that Await has not passed

	mu     sync.Mutex
	events []Object
}

// RPC starts pi in its RPC mode.
func (r *Rig) RPC(flags ...string) *RPC {
	r.t.Helper()
	cmd := r.command(r.t.Context(), "pi", append([]string{"--mode", "rpc"}, flags...)...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdin, err := cmd.StdinPipe()
	r.check(err)
	stdout, err := cmd.StdoutPipe()
	r.check(err)
	r.check(cmd.Start())

	c := &RPC{rig: r, stdin: stdin, ended: make(chan struct{})}
	go func() {
		defer close(c.ended)
		c.collect(stdout)
		_ = cmd.Wait() // being killed when the test ends is no fault
	}()
	r.t.Cleanup(func() {
		<-c.ended
		if r.t.Failed() {
			r.t.Logf("pi's stderr: %s", &stderr)
		}
	})
	return c
}

// Send sends one command.
func (c *RPC) Send(command Object) {
	c.rig.t.Helper()
	c.rig.check(json.NewEncoder(c.stdin).Encode(command))
}

// Prompt sends a prompt or a slash command. A prompt ends with an event of the type
// "agent_settled", and an extension's command with a "response".
func (c *RPC) Prompt(message string) {
	c.rig.t.Helper()
	c.Send(Object{"type": "prompt", "message": message})
}

// Answer gives a dialog, as [RPC.Dialog] returned it, the chosen option or the typed text.
func (c *RPC) Answer(dialog Object, value string) {
	c.rig.t.Helper()
	c.Send(Object{"type": "extension_ui_response", "id": dialog["id"], "value": value})
}

// Await returns the next event of a type, passing over the others.
func (c *RPC) Await(eventType string) Object {
	c.rig.t.Helper()
	var found Object
	c.rig.Await(fmt.Sprintf("a %q event", eventType), func() bool {
		exited := c.exited()
		for _, event := range c.Events()[c.next:] {
			c.next++
			if event["type"] == eventType {
				found = event
				return true
			}
		}
		return exited
	})
	if found == nil {
		c.rig.t.Fatalf("pi ended without a %q event", eventType)
	}
	return found
}

// Dialog returns an extension's next call of a UI method, such as "select" or "notify".
func (c *RPC) Dialog(method string) Object {
	c.rig.t.Helper()
	for {
		if event := c.Await("extension_ui_request"); event["method"] == method {
			return event
		}
	}
}

// Events returns all that pi has sent so far.
func (c *RPC) Events() []Object {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.events)
}

// Close asks pi to quit and waits until it has.
func (c *RPC) Close() {
	c.rig.t.Helper()
	c.rig.check(c.stdin.Close())
	c.rig.Await("pi to quit", c.exited)
}

func (c *RPC) collect(stdout io.Reader) {
	for dec := json.NewDecoder(stdout); ; {
		var event Object
		if dec.Decode(&event) != nil {
			return
		}
		c.mu.Lock()
		c.events = append(c.events, event)
		c.mu.Unlock()
	}
}

func (c *RPC) exited() bool {
	select {
	case <-c.ended:
		return true
	default:
		return false
	}
}
