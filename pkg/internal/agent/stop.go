package agent

import (
	"context"

	"github.com/pmode/pmode/pkg/internal/mode"
	"github.com/pmode/pmode/pkg/internal/store/session"
	"github.com/pmode/pmode/pkg/internal/text"
	"github.com/pmode/pmode/pkg/internal/turn/followup"
	"github.com/pmode/pmode/pkg/internal/turn/plan"
)

func (e Stop) handle(ctx context.Context, v visit) (Reply, error) {
	return v.apply(ctx, func(st *session.State, r *Reply) error {
		switch {
		case st.Mode() == mode.Plan && e.Aborted:
			return nil
		case st.Mode() == mode.Plan:
			return v.propose(plan.Extract(e.Text))(st, r)
		}
		err := markSteps(e.Text)(st, r)
		if st.Conversation != nil && st.Mode() == mode.Auto {
			e.followUp(st, r)
		}
		return err
	})
}

// followUp has the model go on, if it should.
func (e Stop) followUp(st *session.State, r *Reply) {
	turn := &st.Conversation.Turn
	switch followup.Decide(followup.Turn{
		Always:     st.Config.FollowUps == "always",
		Done:       st.Done(),
		Count:      turn.FollowUps,
		Cap:        st.Depth(),
		Called:     turn.Worked,
		Aborted:    e.Aborted,
		Background: e.Waiting || turn.Awaiting,
		OpenSteps:  len(openSteps(st)),
		LastText:   e.Text,
	}) {
	case followup.Continue:
		*turn = session.Turn{FollowUps: turn.FollowUps + 1}
		r.Send = followup.Message
	case followup.CapReached:
		turn.Worked = false
		r.say("Auto mode stopped at its cap of %s. Send a prompt to go on, or raise the cap with auto-depth.",
			text.Count(st.Depth(), "follow-up"))
	}
}
