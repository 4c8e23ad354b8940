package reviewer

import "encoding/json"

// The stages of a review.
const (
	fast     = "fast"
	detailed = "detailed"
)

// The stop reasons that every provider shares. Any other keeps the provider's name.
const (
	StopEnd    = "stop" // the model finished its answer
	stopLength = "length"
	stopTool   = "toolUse"
)

// Trace records a review for the log. It holds no key, call id or hidden reasoning.
type Trace struct {
	Prompt     Prompt    `json:"prompt"`
	Attempts   []Attempt `json:"attempts,omitempty"`
	DurationMs int64     `json:"durationMs"`
	Parsed     Verdict   `json:"parsed"` // after a failure, a block of tier "none"
}

// Attempt is one question to the model.
type Attempt struct {
	Stage      string    `json:"stage"`   // "fast" or "detailed"
	Attempt    int       `json:"attempt"` // from 1 in each stage
	DurationMs int64     `json:"durationMs"`
	Parsed     *Verdict  `json:"parsed,omitempty"`
	Error      string    `json:"error,omitempty"` // why there is no Response
	Response   *Response `json:"response,omitempty"`
	Invalid    string    `json:"invalid,omitempty"` // why the Response was refused
}

// Response is a model's answer, in terms that are the same for every provider and host.
type Response struct {
	StopReason string     `json:"stopReason"`
	Text       string     `json:"text"`
	ToolCalls  []ToolCall `json:"toolCalls,omitempty"`
	Model      string     `json:"model"`
	Timestamp  int64      `json:"timestamp"` // Unix milliseconds
	Usage      Usage      `json:"usage"`
}

// ToolCall is a call that the model made.
type ToolCall struct {
	Name string `json:"name"`
	// Arguments is a JSON string if what the model wrote was not JSON.
	Arguments json.RawMessage `json:"arguments"`
}

// Usage counts a request's tokens. Input leaves out the cached ones, and the review adds up Total.
type Usage struct {
	Input      int `json:"input"`
	Output     int `json:"output"`
	CacheRead  int `json:"cacheRead"`
	CacheWrite int `json:"cacheWrite"`
	Total      int `json:"totalTokens"`
}
