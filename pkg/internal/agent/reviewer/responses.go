package reviewer

import (
	"cmp"
	"context"
	"errors"
	"strings"
)

const openAIServer = "api.openai.com"

// response asks through OpenAI's Responses API. On Chat Completions its current models take a
// tool only if they do not reason, and some are not served at all.
func (c client) response(ctx context.Context, q Question) (Response, error) {
	request := object{
		"model":             q.Model,
		"instructions":      q.System,
		"input":             []object{{"role": "user", "content": q.Text}},
		"max_output_tokens": q.MaxTokens,
		"prompt_cache_key":  q.CacheKey,
		"store":             false, // or OpenAI keeps the exchange
	}
	if q.offersTool {
		tool := decisionTool("parameters")
		tool["type"] = "function"
		request["tools"] = []object{tool}
	}
	if q.Level != "" {
		request["reasoning"] = object{"effort": q.Level}
	}
	var reply responseReply
	err := c.post(ctx, "responses", request, &reply)
	return reply.response(), err
}

// wantsResponses reports whether a server refused a request and pointed to the Responses API.
func wantsResponses(err error) bool {
	refusal, ok := errors.AsType[*statusError](err)
	return ok && strings.Contains(refusal.message, "v1/responses")
}

type responseReply struct {
	Model, Status string
	Incomplete    struct{ Reason string } `json:"incomplete_details"`
	Output        []struct {
		Type, Name, Arguments string
		Content               []struct{ Type, Text, Refusal string }
	}
	Usage struct {
		Input   int `json:"input_tokens"`
		Output  int `json:"output_tokens"`
		Details struct {
			Cached int `json:"cached_tokens"`
		} `json:"input_tokens_details"`
	}
}

func (o responseReply) response() Response {
	cached := o.Usage.Details.Cached
	r := Response{
		Model:      o.Model,
		StopReason: cmp.Or(o.Incomplete.Reason, o.Status),
		Usage:      Usage{Input: o.Usage.Input - cached, Output: o.Usage.Output, CacheRead: cached},
	}
	for _, item := range o.Output {
		if item.Type == "function_call" {
			r.ToolCalls = append(r.ToolCalls, functionCall(item.Name, item.Arguments))
		}
		for _, part := range item.Content {
			switch part.Type {
			case "output_text":
				r.Text += part.Text
			case "refusal":
				r.Text, r.StopReason = r.Text+part.Refusal, "refusal"
			}
		}
	}
	switch {
	case r.StopReason == "max_output_tokens":
		r.StopReason = stopLength
	case r.StopReason == "completed" && len(r.ToolCalls) > 0:
		r.StopReason = stopTool
	case r.StopReason == "completed":
		r.StopReason = StopEnd
	}
	return r
}
