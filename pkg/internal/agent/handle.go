package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/pmode/pmode/pkg/internal/mode"
	"github.com/pmode/pmode/pkg/internal/store/session"
	"github.com/pmode/pmode/pkg/internal/text"
	"github.com/pmode/pmode/pkg/internal/turn/control"
	"github.com/pmode/pmode/pkg/internal/turn/followup"
	"github.com/pmode/pmode/pkg/internal/turn/plan"
)

// Handle answers an event. A failure blocks a call that is not a read; for every
// other event it is only reported, so that the conversation can go on.
func (s *Supervisor) Handle(ctx context.Context, e Event) Reply {
	ref := s.Ref(e.Dir, e.Conversation)
	var r Reply
	var err error
	switch e.Type {
	case Call:
		r = s.call(ctx, ref, e)
	case Prompt:
		r, err = s.prompt(ctx, ref, e)
	case Command:
		r, err = s.command(ctx, ref, e)
	case Tool:
		r, err = s.tool(ctx, ref, e)
	case Start, Restore:
		r, err = s.apply(ctx, ref, e, s.start(e))
	case Text:
		r, err = s.apply(ctx, ref, e, markSteps(e.Text))
	case Propose:
		r, err = s.apply(ctx, ref, e, propose(plan.ExtractDocument(e.Text)))
	case Accept:
		r, err = s.apply(ctx, ref, e, accept(e.Text))
	case Stop:
		r, err = s.apply(ctx, ref, e, stop(e))
	case Refresh:
		r, err = s.apply(ctx, ref, e, func(*session.State, *Reply) error { return nil })
	}
	if err != nil {
		r.Error = err.Error()
	}
	for _, field := range []*string{&r.Reason, &r.Message, &r.Context, &r.Notice, &r.Send, &r.Error} {
		*field = text.Block(*field)
	}
	return r
}

// apply runs the action for an event and completes the reply.
func (s *Supervisor) apply(ctx context.Context, ref session.Ref, e Event, action Action) (Reply, error) {
	return s.Do(ctx, ref, func(st *session.State, r *Reply) error {
		enter(st, e)
		if err := action(st, r); err != nil || st.Conversation == nil {
			return err
		}
		r.View = newView(st)
		tell(st, e, r)
		return nil
	})
}

// enter brings the state up to date with what any event says of its conversation.
func enter(st *session.State, e Event) {
	if e.Planning {
		st.Override = mode.Plan
	}
	if c := st.Conversation; c != nil {
		c.Host, c.Log, c.Dir = cmp.Or(e.Host, c.Host), cmp.Or(e.Log, c.Log), cmp.Or(c.Dir, e.Dir)
	}
}

// tell briefs the model at each prompt, and in between if the briefing changed and
// this reply can carry it.
func tell(st *session.State, e Event, r *Reply) {
	reaches := !e.Mute && (e.Type == Call || e.Type == Refresh || e.Type == Accept || e.Type == Stop && r.Send != "")
	digest := session.Digest(r.View.Briefing)
	if e.Type == Prompt && !r.Handled || reaches && digest != st.Conversation.Told {
		r.Context, st.Conversation.Told = r.View.Briefing, digest
	}
}

func (s *Supervisor) start(e Event) Action {
	return func(st *session.State, r *Reply) error {
		if st.Conversation == nil {
			return errors.New("the event names no conversation")
		}
		st.Conversation.Told = "" // the model may have lost it
		if e.Snapshot != nil {
			if err := st.Restore(*e.Snapshot); err != nil {
				st.SetMode(mode.Plan)
				r.say("Plan mode is on to be safe, because %v.", err)
			}
		}
		if e.Type == Restore {
			return nil
		}
		if m, err := s.startMode(e.Mode); err != nil {
			st.SetMode(mode.Plan)
			r.say("Plan mode is on to be safe, because %v.", err)
		} else if m != "" {
			st.SetMode(m)
		}
		announce(st, s.load(st), r)
		return nil
	}
}

// announce tells the user whatever they might not expect of a new conversation.
func announce(st *session.State, broken string, r *Reply) {
	if m := st.Mode(); m != mode.Default && st.InheritsMode() {
		r.say("This conversation inherits %s mode: %s.", m, m.Summary())
	}
	if !st.Guard() {
		r.say("The guard is off. `pmode automode on` turns it back on.")
	}
	switch n := len(st.Config.Diagnostics); {
	case st.Config.Broken() != "":
		r.say("Only reads pass: %s", broken)
	case broken != "":
		r.say("The config from before stays in force: %s", broken)
	case n > 0:
		r.say("pmode's config has %s. `pmode doctor` lists them.", text.Count(n, "problem"))
	}
}

func (s *Supervisor) prompt(ctx context.Context, ref session.Ref, e Event) (Reply, error) {
	// Some hosts report pmode's own follow-up as they report the user's prompts.
	if e.Origin != FromUser || strings.HasPrefix(e.Text, followup.Message) {
		return s.apply(ctx, ref, e, func(*session.State, *Reply) error { return nil })
	}
	verb, arg, ok := control.Parse(e.Text)
	if !ok {
		return s.apply(ctx, ref, e, func(st *session.State, _ *Reply) error {
			newTurn(st)
			return nil
		})
	}
	action, err := parseCommand(verb, arg)
	if err != nil {
		return Reply{Handled: true}, err
	}
	r, err := s.apply(ctx, ref, e, func(st *session.State, r *Reply) error {
		err := action(st, r)
		r.Handled = r.Send == ""
		return err
	})
	// The prompt itself starts the turn, so what would be sent goes along with it.
	r.Context, r.Send = strings.TrimSpace(r.Context+"\n\n"+r.Send), ""
	r.Handled = r.Handled || err != nil
	return r, err
}

func newTurn(st *session.State) {
	if st.Conversation != nil {
		st.Conversation.Turn = session.Turn{}
	}
}

func stop(e Event) Action {
	return func(st *session.State, r *Reply) error {
		if st.Mode() == mode.Plan {
			if e.Aborted {
				return nil
			}
			return propose(plan.Extract(e.Text))(st, r)
		}
		if err := markSteps(e.Text)(st, r); err != nil || st.Conversation == nil {
			return err
		}
		turn := &st.Conversation.Turn
		switch followup.Decide(followup.Turn{
			Mode:        st.Mode(),
			Done:        st.Done(),
			Count:       turn.FollowUps,
			Cap:         st.Depth(),
			CallAllowed: turn.Worked,
			Aborted:     e.Aborted,
			Waiting:     e.Waiting || turn.Awaiting,
			OpenSteps:   len(openSteps(st)),
			LastText:    e.Text,
		}) {
		case followup.Continue:
			*turn = session.Turn{FollowUps: turn.FollowUps + 1}
			r.Send = followup.Message
		case followup.CapReached:
			turn.Worked = false
			r.say("Auto mode stopped at its cap of %s. Send a prompt to go on, or raise the cap with auto-depth.", text.Count(st.Depth(), "follow-up"))
		}
		return nil
	}
}

// say adds a line to the notice.
func (r *Reply) say(format string, args ...any) {
	r.Notice = strings.TrimPrefix(r.Notice+"\n"+fmt.Sprintf(format, args...), "\n")
}
