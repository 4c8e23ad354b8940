package harddeny

import (
	"bytes"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/pmode/pmode/pkg/internal/bash/catalog"
	"github.com/pmode/pmode/pkg/internal/bash/effect"
	"github.com/pmode/pmode/pkg/internal/bash/shell"
	"github.com/pmode/pmode/pkg/internal/call"
	"github.com/pmode/pmode/pkg/internal/turn/control"
)

const sendsControl = "holds a control prompt, which only the user may send"

// Loosens reports whether c would loosen pmode itself. script and touched are as
// for [Guard.Damages].
func (g Guard) Loosens(c call.Call, script *shell.Script, touched []effect.Access) (Finding, bool) {
	// A shell call's input is its command, and what a search looks for comes back as no prompt.
	if c.Kind != call.Shell && !c.Kind.Reads() && holdsControlPrompt(c.Input) {
		return Finding{Category: SelfProtection, Part: c.Tool, Does: sendsControl}, true
	}
	if script != nil {
		for _, cmd := range script.Commands {
			if does := g.steers(c.Dir, script, cmd); does != "" {
				return Finding{Category: SelfProtection, Part: script.Text(cmd.Span), Does: does}, true
			}
		}
	}
	for m, change := range g.changes(touched) {
		if what := m.ownFile(change); what != "" {
			return change.finding(SelfProtection, what), true
		}
	}
	return Finding{}, false
}

// holdsControlPrompt reports whether a string in input is a control prompt. An
// agent could have it delivered back as the user's: by a timer, or as a subagent's task.
func holdsControlPrompt(input json.RawMessage) bool {
	if !bytes.Contains(input, []byte("pmode")) && !bytes.Contains(input, []byte(`\u00`)) {
		return false
	}
	tokens := json.NewDecoder(bytes.NewReader(input))
	tokens.UseNumber() // a number too big for a float must not end the search
	for {
		token, err := tokens.Token()
		if err != nil {
			return false
		}
		if s, ok := token.(string); ok && isControlPrompt(s) {
			return true
		}
	}
}

func isControlPrompt(s string) bool {
	_, _, ok := control.Parse(s)
	return ok
}

// steers says how c changes pmode's behaviour other than through its files.
func (g Guard) steers(dir string, script *shell.Script, c shell.Command) string {
	for _, a := range assignments(c) {
		if isOwnVariable(a.Name) {
			return "sets " + a.Name + ", which steers pmode"
		}
	}
	args := c.Args()
	switch name := c.Name(); {
	case len(args) == 0:
	case name == "unset" || name == "env":
		if name == "env" {
			args = effect.Scan(c.Own, "-u= --unset=").Values("-u --unset")
		}
		if i := slices.IndexFunc(args, func(w shell.Word) bool { return isOwnVariable(w.Text) }); i >= 0 {
			return "unsets " + args[i].Text + ", which steers pmode"
		}
	case shell.HasWord("claude codex gemini opencode pi tmux screen", name):
		if slices.ContainsFunc(args, func(w shell.Word) bool { return isControlPrompt(w.Text) }) {
			return sendsControl
		}
	case name == "go" && len(args) > 1 && args[0].Is("run") && path.Base(args[1].Text) == "pmode":
		return forUser(args[2:])
	case g.isPmode(dir, script, c):
		return forUser(args)
	}
	return ""
}

func isOwnVariable(name string) bool {
	return strings.HasPrefix(name, "PMODE_") || strings.HasPrefix(name, "PI_AUTOMODE_")
}

// isPmode reports whether the program of c is pmode, under any name or path.
func (g Guard) isPmode(dir string, script *shell.Script, c shell.Command) bool {
	program, name := c.Words[0], c.Name()
	if name == "" {
		return strings.Contains(strings.ToLower(script.Text(program.Span)), "pmode")
	}
	if strings.Contains(program.Text, "/") && program.IsLiteral() && !strings.EqualFold(name, "pmode") {
		if path.IsAbs(program.Text) {
			dir = "/"
		}
		name = path.Base(g.resolve(path.Join(dir, program.Text)))
	}
	return strings.EqualFold(name, "pmode") || slices.ContainsFunc(g.Binaries, func(binary string) bool { return strings.EqualFold(name, path.Base(binary)) })
}

// forUser says why pmode with these arguments is not for an agent to run, unless it only reads or tightens.
func forUser(args []shell.Word) string {
	if catalog.Judge("pmode", shell.Word{}, args).Verdict == catalog.ReadOnly || tightens(args) {
		return ""
	}
	return "is one of the user's controls: an agent may only read pmode's state, enter plan mode or end follow-ups"
}

func tightens(args []shell.Word) bool {
	var words []string
	for arg := range (shell.Getopt{Flags: []string{catalog.Lookup("pmode").Global, "--all"}}).Scan(args) {
		switch {
		case arg.Kind == shell.Operand && arg.Word.IsLiteral():
			words = append(words, strings.ToLower(arg.Word.Text))
		case arg.List < 0:
			return false
		}
	}
	command := strings.Join(words, " ")
	return command == "plan" || command == "mode plan" || command == "done"
}

// ownFile describes what c changes of the installed binary and the state.
func (m *machine) ownFile(c change) string {
	if c.Op == effect.Chmod && isHarmlessMode(c.Mode) {
		return ""
	}
	// Where a substitution names the file, its spelling tells.
	spells := func(s string) bool {
		return strings.HasPrefix(c.Path, effect.Elsewhere) && strings.Contains(c.Operand, s)
	}
	switch {
	case slices.ContainsFunc(m.Binaries, c.reaches), spells("which pmode"), spells("command -v pmode"):
		return "which is or holds the installed pmode"
	case m.State != "" && (c.reaches(m.State) || c.reaches(m.State+"/*.json")), c.reaches("~/.local/state/pmode"), spells("pmode session path"):
		return "which is or holds pmode's state"
	}
	return ""
}
