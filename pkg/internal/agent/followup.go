package agent

import (
	"time"

	"github.com/pmode/pmode/pkg/internal/store/session"
	"github.com/pmode/pmode/pkg/internal/text"
	"github.com/pmode/pmode/pkg/internal/turn/followup"
)

// noteWork keeps what an allowed call says about the progress of the turn.
func (j *judgement) noteWork(turn *session.Turn) {
	turn.Worked = true
	turn.Wrote = turn.Wrote || !j.decision.Analysis.ReadOnly
	switch todos := j.call.Todos; {
	case todos == nil:
	case todos.Relative:
		turn.Todos = max(turn.Todos+todos.Open, 0)
	default:
		turn.Todos = max(todos.Open, 0)
	}
}

// followUp has the model go on if it should, and else tells the user why the run ends.
func (e Stop) followUp(st *session.State, r *Reply) followup.Verdict {
	turn := &st.Conversation.Turn
	open := len(openSteps(st)) + turn.Todos
	idle := turn.Idle + 1
	if turn.FollowUps == 0 || turn.Wrote || open != turn.Open {
		idle = 0
	}
	verdict := followup.Decide(followup.Turn{
		Always:     st.Config.FollowUps == "always",
		Done:       st.Done(),
		Count:      turn.FollowUps,
		Cap:        st.Depth(),
		Idle:       idle,
		Called:     turn.Worked,
		Aborted:    e.Aborted,
		Background: e.Waiting,
		Approval:   turn.Awaiting,
		Refused:    turn.Refused,
		OpenSteps:  open,
		LastText:   e.Text,
	})
	if verdict == followup.Continue {
		turn.FollowUps++
		turn.Idle, turn.Open, turn.Round = idle, open, session.Round{}
		r.Send = followup.Message
		return verdict
	}
	// An agent that simply answers a prompt needs no explaining.
	if pending := st.Pending(time.Now()); turn.FollowUps > 0 || open > 0 || verdict.LeavesWork() {
		explainEnd(st, verdict, r)
		for _, a := range pending {
			r.say("`pmode approve %s` lets this call pass: %s", a.ID, text.Line(a.Summary))
		}
	}
	return verdict
}

func explainEnd(st *session.State, verdict followup.Verdict, r *Reply) {
	switch verdict {
	case followup.Interrupted, followup.Refused: // the user has seen it
	case followup.CapReached:
		r.say("Auto mode stopped at its cap of %s. Send a prompt to go on, or raise the cap with auto-depth.",
			text.Count(st.Depth(), "follow-up"))
	case followup.NoProgress:
		r.say("Auto mode paused: %s. Send a prompt to go on.", verdict)
	default:
		r.say("Auto mode stopped: %s.", verdict)
	}
}
