//go:build hosts

package hosttest

import (
	"encoding/json"
	"net/http"
)

// messagesWire is Anthropic's Messages API, which Claude Code uses.
type messagesWire struct{}

func (messagesWire) parse(body []byte) (Request, error) {
	var in struct {
		System   any
		Messages []struct {
			Role    string
			Content any
		}
		Tools []struct{ Name string }
	}
	err := json.Unmarshal(body, &in)
	var req Request
	req.add("system", in.System)
	for _, m := range in.Messages {
		blocks, ok := m.Content.([]any)
		if !ok {
			blocks = []any{m.Content}
		}
		for _, block := range blocks {
			if b, _ := block.(Object); b["type"] == "tool_result" {
				req.add("tool", b["content"])
			} else {
				req.add(m.Role, block)
			}
		}
	}
	for _, t := range in.Tools {
		req.Tools = append(req.Tools, t.Name)
	}
	return req, err
}

func (messagesWire) send(w http.ResponseWriter, _ Request, r reply) {
	usage := Object{"input_tokens": 1, "output_tokens": 1}
	sendEvent(w, "message_start", Object{"message": Object{
		"id": r.id, "type": "message", "role": "assistant", "model": "scripted", "content": []any{}, "usage": usage,
	}})
	index := 0
	block := func(start, delta Object) {
		sendEvent(w, "content_block_start", Object{"index": index, "content_block": start})
		sendEvent(w, "content_block_delta", Object{"index": index, "delta": delta})
		sendEvent(w, "content_block_stop", Object{"index": index})
		index++
	}
	if r.text != "" {
		block(Object{"type": "text", "text": ""}, Object{"type": "text_delta", "text": r.text})
	}
	stop := "end_turn"
	for _, c := range r.calls {
		block(Object{"type": "tool_use", "id": c.id, "name": c.name, "input": Object{}},
			Object{"type": "input_json_delta", "partial_json": encode(c.args)})
		stop = "tool_use"
	}
	sendEvent(w, "message_delta", Object{"delta": Object{"stop_reason": stop}, "usage": usage})
	sendEvent(w, "message_stop", Object{})
}
