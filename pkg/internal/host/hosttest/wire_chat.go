//go:build hosts

package hosttest

import (
	"encoding/json"
	"fmt"
	"net/http"
)

// chatWire is OpenAI's Chat Completions API, which pi and OpenCode use.
type chatWire struct{}

func (chatWire) parse(body []byte) (Request, error) {
	var in struct {
		Messages []struct {
			Role    string
			Content any
		}
		Tools []struct{ Function struct{ Name string } }
	}
	err := json.Unmarshal(body, &in)
	var req Request
	for _, m := range in.Messages {
		req.add(m.Role, m.Content)
	}
	for _, t := range in.Tools {
		req.Tools = append(req.Tools, t.Function.Name)
	}
	return req, err
}

func (chatWire) send(w http.ResponseWriter, _ Request, r reply) {
	chunk := func(delta Object, finish any) {
		sendData(w, Object{"id": r.id, "choices": []Object{{"index": 0, "delta": delta, "finish_reason": finish}}})
	}
	chunk(Object{"role": "assistant", "content": r.text}, nil)
	finish := "stop"
	for i, c := range r.calls {
		function := Object{"name": c.name, "arguments": encode(c.args)}
		chunk(Object{"tool_calls": []Object{{"index": i, "id": c.id, "type": "function", "function": function}}}, nil)
		finish = "tool_calls"
	}
	chunk(Object{}, finish)
	fmt.Fprint(w, "data: [DONE]\n\n")
}
