package reviewer

import (
	"context"
	"encoding/json"
	"fmt"
)

// chatCompletion asks through the Chat Completions API, which Ollama and OpenAI's imitators serve.
func (c client) chatCompletion(ctx context.Context, q Question) (Response, error) {
	request := object{
		"model":    q.Model,
		"messages": []object{{"role": "system", "content": q.System}, {"role": "user", "content": q.Text}},
	}
	// OpenAI's reasoning models refuse max_tokens, and Ollama knows nothing else.
	if c.provider == ollama {
		request["max_tokens"] = q.MaxTokens
	} else {
		request["max_completion_tokens"] = q.MaxTokens
	}
	if q.offersTool {
		request["tools"] = []object{{"type": "function", "function": decisionTool("parameters")}}
	}
	if q.Level != "" {
		request["reasoning_effort"] = q.Level
	}
	var reply chatReply
	if err := c.post(ctx, "chat/completions", request, &reply); err != nil {
		return Response{}, err
	}
	if len(reply.Choices) != 1 {
		return Response{}, fmt.Errorf("the reply from %s holds %d answers instead of one", c.base.Host, len(reply.Choices))
	}
	return reply.response(), nil
}

type chatReply struct {
	Model   string
	Choices []struct {
		FinishReason string `json:"finish_reason"`
		Message      struct {
			Content, Refusal string
			ToolCalls        []struct {
				Function struct{ Name, Arguments string }
			} `json:"tool_calls"`
		}
	}
	Usage struct {
		Prompt     int `json:"prompt_tokens"`
		Completion int `json:"completion_tokens"`
		Details    struct {
			Cached int `json:"cached_tokens"`
		} `json:"prompt_tokens_details"`
	}
}

func (c chatReply) response() Response {
	choice, cached := c.Choices[0], c.Usage.Details.Cached
	r := Response{
		Model:      c.Model,
		StopReason: choice.FinishReason,
		Text:       choice.Message.Content + choice.Message.Refusal,
		Usage:      Usage{Input: c.Usage.Prompt - cached, Output: c.Usage.Completion, CacheRead: cached},
	}
	switch {
	case choice.Message.Refusal != "":
		r.StopReason = "refusal"
	case choice.FinishReason == "tool_calls":
		r.StopReason = stopTool
	}
	for _, tool := range choice.Message.ToolCalls {
		r.ToolCalls = append(r.ToolCalls, functionCall(tool.Function.Name, tool.Function.Arguments))
	}
	return r
}

// functionCall takes the arguments as OpenAI's APIs give them: in a string that should hold JSON.
func functionCall(name, arguments string) ToolCall {
	if !json.Valid([]byte(arguments)) {
		arguments = encode(arguments)
	}
	return ToolCall{Name: name, Arguments: json.RawMessage(arguments)}
}
