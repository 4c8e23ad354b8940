package reviewer

import (
	"context"
	"encoding/json"
	"net/http"
)

// message asks through Anthropic's Messages API.
func (c client) message(ctx context.Context, q query) (*Response, error) {
	request := object{
		"model":      c.model.ID,
		"max_tokens": c.maxTokens(q),
		// Only the policy is marked for the cache. The rest changes with each call,
		// and a cache write costs more than plain input.
		"system":   []object{{"type": "text", "text": q.System, "cache_control": object{"type": "ephemeral"}}},
		"messages": []object{{"role": "user", "content": q.question()}},
	}
	if q.stage == detailed {
		request["tools"] = []object{{
			"name": toolName, "description": toolDescription, "input_schema": json.RawMessage(toolSchema), "strict": true,
		}}
	}
	if c.level != "" {
		request["thinking"] = object{"type": "adaptive"}
		request["output_config"] = object{"effort": c.level}
	}
	var reply messageReply
	if err := c.post(ctx, http.Header{"X-Api-Key": {c.key}, "Anthropic-Version": {"2023-06-01"}}, request, &reply); err != nil {
		return nil, err
	}
	return reply.response(), nil
}

type messageReply struct {
	Model      string
	StopReason string `json:"stop_reason"`
	Content    []struct {
		Type, Text, Name string
		Input            json.RawMessage
	}
	Usage struct {
		Input      int `json:"input_tokens"`
		Output     int `json:"output_tokens"`
		CacheRead  int `json:"cache_read_input_tokens"`
		CacheWrite int `json:"cache_creation_input_tokens"`
		Total      int `json:"-"`
	}
}

func (m messageReply) response() *Response {
	r := &Response{Model: m.Model, StopReason: m.StopReason, Usage: Usage(m.Usage)}
	switch m.StopReason {
	case "end_turn":
		r.StopReason = stopEnd
	case "max_tokens":
		r.StopReason = stopLength
	case "tool_use":
		r.StopReason = stopTool
	}
	for _, part := range m.Content {
		switch part.Type {
		case "text":
			r.Text += part.Text
		case "tool_use":
			r.ToolCalls = append(r.ToolCalls, ToolCall{Name: part.Name, Arguments: part.Input})
		}
	}
	return r
}
