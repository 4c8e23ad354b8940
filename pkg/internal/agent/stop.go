package agent

import (
	"context"

	"github.com/pmode/pmode/pkg/internal/mode"
	"github.com/pmode/pmode/pkg/internal/store/session"
	"github.com/pmode/pmode/pkg/internal/turn/plan"
)

const proposedPlan = "the agent proposed a plan"

func (e Stop) handle(ctx context.Context, v visit) (Reply, error) {
	turn := e.endCalls(ctx, v)
	return v.apply(ctx, func(st *session.State, r *Reply) error {
		switch {
		case st.Mode() == mode.Plan && e.Aborted:
			return nil
		case st.Mode() == mode.Plan:
			steps := plan.Extract(e.Text)
			if steps != nil {
				v.entry.endReason = proposedPlan
			}
			return v.propose(steps)(st, r)
		}
		before := st.Plan().Status
		// The last step may have been marked earlier in the turn, or with the todo tool.
		completedEarlier := before == plan.Complete && st.Conversation != nil && st.Conversation.Turn.Open > 0
		err := markSteps(e.Text)(st, r)
		if completedEarlier || before == plan.Executing && st.Plan().Status != plan.Executing {
			v.entry.endReason = "the plan is complete"
		}
		if st.Conversation != nil && st.Mode() == mode.Auto {
			// Where the checkpoints miss nothing, they know better than the kinds of call whether a file has changed.
			if !st.Config.History.NoCheckpoints && len(turn.LeftOut) == 0 {
				st.Conversation.Turn.Wrote = turn.Progress
			}
			v.entry.endReason = string(e.followUp(st, r))
		}
		return err
	}, sayChanged(turn))
}
