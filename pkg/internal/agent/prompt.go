package agent

import (
	"context"
	"strings"

	"github.com/pmode/pmode/pkg/internal/store/session"
	"github.com/pmode/pmode/pkg/internal/turn/control"
	"github.com/pmode/pmode/pkg/internal/turn/followup"
)

func (e Prompt) handle(ctx context.Context, v visit) (Reply, error) {
	// Some hosts report pmode's own follow-up as they report the user's prompts.
	if !e.FromUser || strings.HasPrefix(e.Text, followup.Message) {
		return v.apply(ctx)
	}
	verb, arg, ok := control.Parse(e.Text)
	if !ok {
		return v.apply(ctx, newTurn)
	}
	r, err := Command{verb, arg}.handle(ctx, v)
	// The prompt itself starts the turn, so what would be sent goes along with it.
	r.Handled = r.Send == ""
	r.Context, r.Send = strings.TrimSpace(r.Context+"\n\n"+r.Send), ""
	return r, err
}

func (e Prompt) isControl() bool {
	_, _, ok := control.Parse(e.Text)
	return ok && e.FromUser
}

// newTurn is the action for whatever the user does that sets the model to work.
func newTurn(st *session.State, _ *Reply) error {
	if st.Conversation != nil {
		st.Conversation.Turn = session.Turn{Open: len(openSteps(st))}
	}
	return nil
}
