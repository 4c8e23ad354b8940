package agent

import (
	"context"

	"github.com/pmode/pmode/pkg/internal/mode"
	"github.com/pmode/pmode/pkg/internal/store/session"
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
