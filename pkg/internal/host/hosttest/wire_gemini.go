//go:build hosts

package hosttest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
)

// geminiWire is Google's generateContent API, which Gemini CLI uses.
type geminiWire struct{}

func (geminiWire) parse(body []byte) (Request, error) {
	var in struct {
		SystemInstruction struct{ Parts any }
		Contents          []struct {
			Role  string
			Parts []struct {
				Text             string
				FunctionResponse *struct{ Response Object }
			}
		}
		Tools []struct{ FunctionDeclarations []struct{ Name string } }
	}
	err := json.Unmarshal(body, &in)
	var req Request
	req.add("system", in.SystemInstruction.Parts)
	for _, c := range in.Contents {
		for _, p := range c.Parts {
			switch f := p.FunctionResponse; {
			case f != nil:
				req.add("tool", cmp.Or(textOf(f.Response["error"]), textOf(f.Response["output"])))
			case c.Role == "model":
				req.add("assistant", p.Text)
			default:
				req.add(c.Role, p.Text)
			}
		}
	}
	for _, t := range in.Tools {
		for _, f := range t.FunctionDeclarations {
			req.Tools = append(req.Tools, f.Name)
		}
	}
	return req, err
}

func (geminiWire) send(w http.ResponseWriter, to Request, r reply) {
	// Text alone does not end a subagent's turn.
	if len(r.calls) == 0 && to.Offers("complete_task") {
		r.calls = []toolCall{{id: r.id, name: "complete_task", args: Object{"result": Object{"response": r.text}}}}
	}
	var parts []Object
	if r.text != "" || len(r.calls) == 0 {
		parts = append(parts, Object{"text": r.text})
	}
	for _, c := range r.calls {
		parts = append(parts, Object{"functionCall": Object{"id": c.id, "name": c.name, "args": c.args}})
	}
	sendData(w, geminiCandidate(parts...))
}

// geminiSideRequest satisfies the loop detector, which stalls the run until it gets an answer.
func geminiSideRequest(w http.ResponseWriter, _ *http.Request) {
	verdict := Object{"unproductive_state_analysis": "ok", "unproductive_state_confidence": 0}
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprint(w, encode(geminiCandidate(Object{"text": encode(verdict)})))
}

func geminiCandidate(parts ...Object) Object {
	return Object{"candidates": []Object{{"content": Object{"role": "model", "parts": parts}, "finishReason": "STOP"}}}
}
