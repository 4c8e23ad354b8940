package agent

import (
	"context"
	"fmt"
	"strings"

	"github.com/pmode/pmode/pkg/internal/agent/reviewer"
	"github.com/pmode/pmode/pkg/internal/store/config"
	"github.com/pmode/pmode/pkg/internal/store/session"
)

// Changed makes running conversations take up an edit of a scope's file.
func (s *Supervisor) Changed(ctx context.Context, ref session.Ref, scope config.Scope) error {
	if scope == config.User {
		return s.Store.ReloadAll(ctx)
	}
	return s.Store.Update(ctx, ref, func(st *session.State) error {
		st.Reload()
		return nil
	})
}

// AllowAlways adds allow rules to the project's local config, and says what it did.
func (s *Supervisor) AllowAlways(ctx context.Context, ref session.Ref, rules []string) (notice string, err error) {
	var edit config.Edit
	for _, rule := range rules {
		if edit, err = s.Loader(ref.Root).AddRule(config.Local, "allow", rule); err != nil {
			return "", err
		}
	}
	notice = fmt.Sprintf("Saved %s in %s.", strings.Join(rules, " and "), edit.Path)
	if !edit.Trusted {
		notice += " " + NotTrusted
	}
	return notice, s.Changed(ctx, ref, config.Local)
}

// NotTrusted says why a rule that was saved does not apply yet.
const NotTrusted = "That file is not trusted, so it allows nothing until you run `pmode trust`."

// SetModel returns the action that chooses the reviewer's model in the user's
// config: PROVIDER/ID, or "off". With no name, the action reports the current one.
func (s *Supervisor) SetModel(name string) Action {
	return func(st *session.State, r *Reply) error {
		if name != "" {
			if err := s.saveModel(st, name, r); err != nil {
				return err
			}
		}
		model := st.Config.Reviewer().Model
		if model == "" {
			r.say("No reviewer model is set. `automode model PROVIDER/ID` sets one.")
			return nil
		}
		r.say("The reviewer's model is %s.", model)
		if err := s.CheckReviewer(model); err != nil {
			r.say("Auto mode will ask instead, because %v.", err)
		}
		return nil
	}
}

func (s *Supervisor) saveModel(st *session.State, name string, r *Reply) error {
	if name == "off" {
		name = ""
	} else if _, err := reviewer.ParseModel(name); err != nil {
		return err
	}
	edit, err := s.Loader(st.Root).SetModel(config.User, name)
	if err != nil {
		return err
	}
	st.Reload()
	s.load(st)
	r.say("Saved in %s.", edit.Path)
	if st.Config.Reviewer().Model != name {
		r.say("But a stronger config source overrides it; `pmode automode config` lists the sources.")
	}
	return nil
}
