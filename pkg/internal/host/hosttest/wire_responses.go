//go:build hosts

package hosttest

import (
	"cmp"
	"encoding/json"
	"net/http"
)

// responsesWire is OpenAI's Responses API, which Codex uses.
type responsesWire struct{}

func (responsesWire) parse(body []byte) (Request, error) {
	var in struct {
		Instructions string
		Input        []struct {
			Role            string
			Content, Output any
			Tools           []struct{ Name, Type string } // in code mode
		}
		Tools []struct{ Name, Type string }
		Text  struct{ Format Object }
	}
	err := json.Unmarshal(body, &in)
	req := Request{side: in.Text.Format != nil} // the UI asks for a title as JSON, tools and all
	req.add("system", in.Instructions)
	for _, item := range in.Input {
		switch {
		case item.Tools != nil:
			in.Tools = append(in.Tools, item.Tools...)
		case item.Output != nil:
			req.add("tool", item.Output)
		case item.Role != "":
			req.add(item.Role, item.Content)
		}
	}
	for _, t := range in.Tools {
		req.Tools = append(req.Tools, cmp.Or(t.Name, t.Type))
	}
	return req, err
}

func (responsesWire) send(w http.ResponseWriter, _ Request, r reply) {
	sendEvent(w, "response.created", Object{"response": Object{"id": r.id}})
	if r.text != "" {
		sendEvent(w, "response.output_item.done", Object{"item": Object{
			"type": "message", "role": "assistant", "id": r.id, "content": []Object{{"type": "output_text", "text": r.text}},
		}})
	}
	for _, c := range r.calls {
		item := Object{"call_id": c.id, "name": c.name}
		if c.input != "" {
			item["type"], item["input"] = "custom_tool_call", c.input
		} else {
			item["type"], item["arguments"] = "function_call", encode(c.args)
		}
		if c.namespace != "" {
			item["namespace"] = c.namespace
		}
		sendEvent(w, "response.output_item.done", Object{"item": item})
	}
	sendEvent(w, "response.completed", Object{"response": Object{"id": r.id}})
}
