// Package control recognises the prompts that steer pmode from inside a host,
// such as "/pmode plan".
package control

import (
	"fmt"
	"strings"
	"unicode"
)

// The verbs of the control prompts.
const (
	Default   = "default"
	Plan      = "plan"
	Auto      = "auto"
	Mode      = "mode"
	Execute   = "execute"
	Refine    = "refine"
	Stay      = "stay"
	Approve   = "approve"
	Status    = "status"
	Done      = "done"
	AutoDepth = "auto-depth"
	Automode  = "automode"
	Log       = "log"
	Diff      = "diff"
	Undo      = "undo"
	Redo      = "redo"
)

// bare says which forms of a verb count without the slash, where a prompt may just as
// well be a sentence about pmode.
type bare int

const (
	alone     bare = 1 << iota // "pmode plan"
	withWord                   // "pmode auto-depth 5"
	withFlags                  // "pmode undo k3xq7ab.2 --force -- src"
)

// verbs is the table of control prompts, in the order of the help.
var verbs = [...]struct {
	name, arg string
	bare      bare
	summary   string
}{
	{Plan, "[TEXT]", alone, "only read, and propose a plan; TEXT goes on to the agent"},
	{Auto, "[TEXT]", alone, "run without asking, and keep going"},
	{Default, "[TEXT]", alone, "ask before changes"},
	{Mode, "[NAME|next]", 0, "show or switch the mode"},
	{Execute, "[default]", alone, "carry out the plan, in auto mode or with prompts"},
	{Refine, "TEXT", 0, "send the plan back with your feedback"},
	{Approve, "[ID]", alone | withWord, "let a blocked call pass once"},
	{Status, "", alone, "show the mode, the plan and what waits for approval"},
	{Log, "[ID]", alone | withFlags, "show what agents did, turn by turn"},
	{Diff, "[ID]", alone | withFlags, "show what the last turn changed"},
	{Undo, "[ID]", alone | withFlags, "take that back; --dry-run only shows it"},
	{Redo, "", alone | withFlags, "take back the last undo"},
	{Done, "", alone, "stop auto mode's follow-ups"},
	{AutoDepth, "[N]", withWord, "show or set the cap on follow-ups"},
	{Automode, "[WORD]", 0, "the guard: status, denials, config, on, off, reload, model"},
}

// Parse reports whether prompt is a control prompt, and so must not reach the model as it is.
//
// Every prompt whose first word is "/pmode" is one. Its verb is the next word, which
// may be missing or unknown, and its argument is the rest. Without the slash, only the
// bare forms of the table count. Their argument is a command line, or any one word, so that
// the caller can say what is wrong with "pmode auto-depth 3x".
func Parse(prompt string) (verb, arg string, ok bool) {
	first, rest := cutWord(prompt)
	verb, arg = cutWord(rest)
	switch {
	case first == "/pmode":
		return strings.ToLower(verb), arg, true
	case first == "pmode" && countsBare(verb, arg):
		return verb, arg, true
	}
	return "", "", false
}

func countsBare(verb, arg string) bool {
	var form bare
	switch {
	case arg == "":
		form = alone
	case isCommandLine(arg):
		form = withFlags
	}
	if arg != "" && !strings.ContainsFunc(arg, unicode.IsSpace) {
		form |= withWord
	}
	for _, v := range verbs {
		if v.name == verb {
			return v.bare&form != 0
		}
	}
	return false
}

// isCommandLine reports whether arg holds only flags, numbers and one whole id, before any "--".
func isCommandLine(arg string) bool {
	const idLength, digits = 7, "0123456789"
	ids := 0
	for word := range strings.FieldsSeq(arg) {
		id, call, _ := strings.Cut(word, ".")
		isID := len(id) == idLength && strings.Trim(id, "abcdefghijklmnopqrstuvwxyz"+digits) == ""
		switch {
		case word == "--":
			return ids <= 1 && !strings.Contains(arg, "\n")
		case len(word) > 1 && word[0] == '-' || strings.Trim(word, digits) == "":
		case isID && strings.Trim(call, digits) == "":
			ids++
		default:
			return false
		}
	}
	return ids <= 1
}

func cutWord(s string) (word, rest string) {
	s = strings.TrimSpace(s)
	if i := strings.IndexFunc(s, unicode.IsSpace); i >= 0 {
		return s[:i], strings.TrimSpace(s[i:])
	}
	return s, ""
}

// Help lists the control prompts.
func Help() string {
	var lines []string
	for _, v := range verbs {
		lines = append(lines, fmt.Sprintf("/pmode %-18s %s", v.name+" "+v.arg, v.summary))
	}
	return strings.Join(lines, "\n")
}
