package reviewer

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
)

// chatCompletion asks through OpenAI's Chat Completions API, which Ollama serves too.
func (c client) chatCompletion(ctx context.Context, q query) (*Response, error) {
	header := http.Header{}
	if c.key != "" {
		header.Set("Authorization", "Bearer "+c.key)
	}
	var reply chatReply
	if err := c.post(ctx, header, c.chatRequest(q), &reply); err != nil {
		return nil, err
	}
	if len(reply.Choices) != 1 {
		return nil, fmt.Errorf("the reply from %s holds %d answers instead of one", c.endpoint.Host, len(reply.Choices))
	}
	return reply.response(), nil
}

func (c client) chatRequest(q query) object {
	request := object{
		"model":    c.model.ID,
		"messages": []object{{"role": "system", "content": q.System}, {"role": "user", "content": q.question()}},
	}
	// OpenAI's reasoning models refuse max_tokens, and Ollama knows nothing else.
	if c.model.Provider == ollama {
		request["max_tokens"] = c.maxTokens(q)
	} else {
		request["max_completion_tokens"] = c.maxTokens(q)
	}
	// A compatible server may refuse a field that it does not know.
	if c.endpoint.Host == "api.openai.com" {
		sum := sha256.Sum256([]byte(q.conversation))
		request["prompt_cache_key"] = fmt.Sprintf("pmode-%x", sum[:16])
	}
	if q.stage == detailed {
		request["tools"] = []object{{"type": "function", "function": object{
			"name": toolName, "description": toolDescription, "parameters": json.RawMessage(toolSchema), "strict": true,
		}}}
	}
	if c.level != "" {
		request["reasoning_effort"] = c.level
	}
	return request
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

func (c chatReply) response() *Response {
	choice, cached := c.Choices[0], c.Usage.Details.Cached
	r := &Response{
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
		arguments := tool.Function.Arguments
		if !json.Valid([]byte(arguments)) {
			arguments = encode(arguments)
		}
		r.ToolCalls = append(r.ToolCalls, ToolCall{Name: tool.Function.Name, Arguments: json.RawMessage(arguments)})
	}
	return r
}
