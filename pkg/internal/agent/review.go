package agent

import (
	"context"
	"fmt"

	"github.com/pmode/pmode/pkg/internal/agent/reviewer"
	"github.com/pmode/pmode/pkg/internal/call"
)

func (j *judgement) consult(ctx context.Context, c call.Call) *reviewer.Result {
	r := reviewer.Reviewer{Settings: j.st.Config.Reviewer(), Prose: j.st.Config.Prose(), Getenv: j.Getenv}
	return new(r.Review(ctx, reviewer.Request{
		Call: c, History: j.call.History, Root: j.st.Root, ConversationID: j.from.Conversation,
	}))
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
