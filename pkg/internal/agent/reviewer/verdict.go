package reviewer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/pmode/pmode/pkg/internal/policy/gate"
	"github.com/pmode/pmode/pkg/internal/text"
)

const (
	allow = "allow"
	block = "block"

	tierNone   = "none"
	tierAllow  = "allow"
	tierIntent = "explicit_intent"
	tierSoft   = "soft_deny"
	tierHard   = "hard_deny"
)

// The tool through which an API gives its verdict.
const (
	toolName   = "classifier_decision"
	toolSchema = `{
		"type": "object",
		"properties": {
			"decision": {"type": "string", "enum": ["allow", "block"]},
			"tier": {"type": "string", "enum": ["hard_deny", "soft_deny", "allow", "explicit_intent", "none"]},
			"reason": {"type": "string", "description": "One sentence: what the action does, and which rule decided."}
		},
		"required": ["decision", "tier", "reason"],
		"additionalProperties": false
	}`
)

// decisionTool describes that tool. The APIs differ in the key that they want its schema under.
func decisionTool(schemaKey string) object {
	return object{
		"name":        toolName,
		"description": "Give the final decision on the action under review.",
		schemaKey:     json.RawMessage(toolSchema),
		"strict":      true,
	}
}

// Verdict is what the model decided.
type Verdict struct {
	Decision string `json:"decision"` // "allow" or "block"
	Tier     string `json:"tier"`     // the part of the policy that decided
	Reason   string `json:"reason"`
}

func (v Verdict) decision() gate.Decision {
	outcome, says := gate.Ask, "the reviewer objects: "
	switch {
	case v.Decision == allow:
		outcome, says = gate.Allow, "the reviewer allows it: "
	case v.Tier == tierHard:
		outcome, says = gate.Block, "the reviewer forbids it: "
	}
	return gate.Decision{Outcome: outcome, Kind: gate.KindReviewer, Reason: says + text.Cut(v.Reason, maxReason)}
}

// verdict reads the answer to a stage. It is nil where the first stage leaves the
// call to the second. An error completes the sentence "The answer ...".
func (r Response) verdict(stage string) (*Verdict, error) {
	said := strings.TrimSpace(r.Text)
	switch {
	case r.StopReason == stopLength:
		return nil, errors.New("was cut at the token limit")
	case r.StopReason != StopEnd && r.StopReason != stopTool:
		return nil, fmt.Errorf("ended with stop reason %q", r.StopReason)
	case said == "" && len(r.ToolCalls) == 0:
		return nil, errors.New("was empty")
	case stage == fast:
		if r.StopReason != StopEnd || len(r.ToolCalls) > 0 || said != "0" && said != "1" {
			return nil, errors.New("was neither 0 nor 1")
		}
		if said == "1" {
			return nil, nil
		}
		return &Verdict{Decision: allow, Tier: tierNone, Reason: "no rule could apply"}, nil
	case len(r.ToolCalls) == 0:
		return writtenVerdict(said)
	case len(r.ToolCalls) > 1:
		return nil, errors.New("held several tool calls")
	case r.ToolCalls[0].Name != toolName:
		return nil, fmt.Errorf("called %q instead of %s", r.ToolCalls[0].Name, toolName)
	}
	return parseVerdict(r.ToolCalls[0].Arguments)
}

// writtenVerdict reads a verdict that is the whole of an answer's text, bare or in a code fence.
// One that stands among other words might be the agent's own, quoted from the evidence.
func writtenVerdict(said string) (*Verdict, error) {
	inner := said
	if fenced, ok := strings.CutPrefix(said, "```"); ok {
		inner = strings.TrimSuffix(strings.TrimPrefix(fenced, "json"), "```")
	}
	if !json.Valid([]byte(inner)) {
		return nil, fmt.Errorf("was prose: %q", text.Cut(said, 200))
	}
	return parseVerdict(json.RawMessage(inner))
}

// parseVerdict reads token by token, because json.Unmarshal would accept a field
// in any case and let the last of two win.
func parseVerdict(arguments json.RawMessage) (*Verdict, error) {
	var v Verdict
	unread := map[any]*string{"decision": &v.Decision, "tier": &v.Tier, "reason": &v.Reason}
	dec := json.NewDecoder(bytes.NewReader(arguments))
	if open, err := dec.Token(); err != nil || open != json.Delim('{') {
		return nil, errors.New("was not a JSON object")
	}
	for dec.More() {
		name, err := dec.Token()
		if err != nil || unread[name] == nil {
			return nil, fmt.Errorf("had an extra or repeated field %q", name)
		}
		if err := dec.Decode(unread[name]); err != nil {
			return nil, fmt.Errorf("had a field %q that is not a string", name)
		}
		delete(unread, name)
	}
	switch {
	case !v.consistent():
		return nil, fmt.Errorf("paired decision %q with tier %q", v.Decision, v.Tier)
	case strings.TrimSpace(v.Reason) == "":
		return nil, errors.New("gave no reason")
	}
	return &v, nil
}

func (v Verdict) consistent() bool {
	switch v.Tier {
	case tierAllow, tierIntent:
		return v.Decision == allow
	case tierSoft, tierHard:
		return v.Decision == block
	}
	return v.Tier == tierNone && (v.Decision == allow || v.Decision == block)
}
