package agent

import (
	"context"
	"fmt"

	"github.com/pmode/pmode/pkg/internal/agent/reviewer"
	"github.com/pmode/pmode/pkg/internal/call"
	"github.com/pmode/pmode/pkg/internal/store/session"
)

func (s *Supervisor) review(ctx context.Context, st *session.State, e Event, c call.Call) *reviewer.Result {
	r := reviewer.Reviewer{Settings: st.Config.Reviewer(), Prose: st.Config.Prose(), Getenv: s.Getenv}
	return new(r.Review(ctx, reviewer.Request{Call: c, History: e.History, Root: st.Root, ConversationID: e.Conversation}))
}

// CheckReviewer says why the named model could not be asked, without asking it.
func (s *Supervisor) CheckReviewer(name string) error {
	model, err := reviewer.ParseModel(name)
	if err != nil {
		return err
	}
	if missing := model.MissingEnv(s.Getenv); missing != "" {
		return fmt.Errorf("%s is not set", missing)
	}
	return nil
}
