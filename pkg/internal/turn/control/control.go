// Package control recognises the prompts that steer pmode from inside a host,
// such as "pmode plan".
package control

import "strings"

// The verbs of the control prompts.
const (
	Default   = "default"
	Plan      = "plan"
	Auto      = "auto"
	Done      = "done"
	AutoDepth = "auto-depth" // its argument is the cap
	Status    = "status"
	Execute   = "execute"
	Approve   = "approve" // its argument, the id of a blocked call, is optional
)

// Parse reports whether prompt is a control prompt and nothing else: "pmode" or
// "/pmode", a verb, and the verb's argument. White space around the words does
// not matter. The argument is any one word, so that the caller can say what is
// wrong with "pmode auto-depth 3x" instead of passing it to the model.
func Parse(prompt string) (verb, arg string, ok bool) {
	prompt = strings.TrimPrefix(strings.TrimSpace(prompt), "/")
	if !strings.HasPrefix(prompt, "pmode") {
		return "", "", false
	}
	words := strings.Fields(prompt)
	if len(words) < 2 || len(words) > 3 || words[0] != "pmode" {
		return "", "", false
	}
	verb = words[1]
	if len(words) == 3 {
		arg = words[2]
	}
	switch verb {
	case Default, Plan, Auto, Done, Status, Execute:
		ok = arg == ""
	case AutoDepth:
		ok = arg != ""
	case Approve:
		ok = true
	}
	if !ok {
		return "", "", false
	}
	return verb, arg, true
}
