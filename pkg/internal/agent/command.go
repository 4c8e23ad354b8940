package agent

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/pmode/pmode/pkg/internal/agent/inspect"
	"github.com/pmode/pmode/pkg/internal/mode"
	"github.com/pmode/pmode/pkg/internal/store/session"
	"github.com/pmode/pmode/pkg/internal/turn/control"
)

func (e Command) handle(ctx context.Context, v visit) (Reply, error) {
	arg := strings.TrimSpace(e.Arg)
	var action Action
	var err error
	if e.Name == "automode" {
		if verb, name, _ := strings.Cut(arg, " "); verb == "model" {
			return v.chooseModel(ctx, strings.TrimSpace(name))
		}
		action, err = v.parseGuardCommand(arg)
	} else {
		action, err = parseCommand(e.Name, arg)
	}
	if err != nil {
		return Reply{}, err
	}
	return v.apply(ctx, action)
}

// parseCommand covers the control prompts, and the commands that only a host's
// own UI can send.
func parseCommand(name, arg string) (Action, error) {
	switch name {
	case control.Default, control.Plan, control.Auto:
		if arg != "" {
			return nil, fmt.Errorf("%s takes no argument: switch first, then send the prompt", name)
		}
		return SwitchMode(name)
	case "mode":
		if arg == "" {
			return offerModes, nil
		}
		return SwitchMode(arg)
	case control.AutoDepth:
		if arg == "" {
			return showDepth, nil
		}
		return SetDepth(arg)
	case control.Done:
		return Done, nil
	case control.Status:
		return func(st *session.State, r *Reply) error {
			r.say("%s", NewStatus(st).Short())
			sayChecklist(st.Plan(), r)
			return nil
		}, nil
	case control.Approve:
		return Approve(arg, nil), nil
	case control.Execute:
		m, err := mode.Parse(cmp.Or(arg, string(mode.Auto)))
		return Execute(m), err
	case ChoiceStay:
		return Stay, nil
	case ChoiceRefine:
		return Refine(arg), nil
	}
	return nil, fmt.Errorf("%q is not one of pmode's commands", name)
}

func offerModes(st *session.State, r *Reply) error {
	r.say("Mode: %s (%s).", st.Mode(), st.Mode().Summary())
	r.Choices = ModeChoices()
	return nil
}

// ModeChoices is the menu of modes. Each value is also a command.
func ModeChoices() []Choice {
	var choices []Choice
	for _, m := range mode.All() {
		choices = append(choices, Choice{string(m), fmt.Sprintf("%-8s %s", m, m.Summary())})
	}
	return choices
}

func (s *Supervisor) parseGuardCommand(arg string) (Action, error) {
	name, _, _ := strings.Cut(cmp.Or(arg, "status"), " ")
	switch name {
	case "on", "off":
		return SetGuard(name == "on"), nil
	case "reload":
		return s.Reload, nil
	case "reset":
		return ResetCounters, nil
	}
	view, err := inspect.ParseView(name)
	if err != nil {
		return nil, fmt.Errorf("%q is not an automode command: use status, config, defaults, denials, on, off, reload, reset or model", name)
	}
	return func(st *session.State, r *Reply) error {
		r.say("%s", strings.TrimSpace(s.Inspect(st).Text(view, inspect.Unredacted)))
		return nil
	}, nil
}
