package agent

import (
	"cmp"
	"context"
	"path/filepath"
	"time"

	"github.com/pmode/pmode/pkg/internal/agent/reviewer"
	"github.com/pmode/pmode/pkg/internal/call"
	"github.com/pmode/pmode/pkg/internal/policy/gate"
	"github.com/pmode/pmode/pkg/internal/policy/harddeny"
	"github.com/pmode/pmode/pkg/internal/store/session"
)

// Gate returns the gate for a state. It sends nothing anywhere: a call that the
// reviewer would judge comes out as an ask.
func (s *Supervisor) Gate(st *session.State) *gate.Gate {
	g := &gate.Gate{
		Policy:   st.Config.Policy(),
		Mode:     st.Mode(),
		GuardOff: !st.Guard(),
		Broken:   st.Config.Broken(),
		Root:     st.Root,
		Home:     s.Home,
		Resolve:  session.Resolve,
		Files: harddeny.Files{
			Binaries: []string{s.Binary},
			State:    s.Store.Dir,
			Controls: append(s.Loader(st.Root).Paths(), s.Controls...),
		},
	}
	if model := st.Config.Reviewer().Model; model != "" {
		g.Review = unreviewed("the reviewer, " + model + ", would decide")
	}
	return g
}

func unreviewed(reason string) func(call.Call) gate.Decision {
	return func(call.Call) gate.Decision {
		return gate.Decision{Outcome: gate.Ask, Kind: gate.KindReviewer, Reason: reason}
	}
}

// verdict is the gate's decision and the state that it was made in.
type verdict struct {
	gate.Decision
	st     *session.State
	review *reviewer.Result // nil unless the reviewer was consulted
}

// call decides first and records afterwards, so that no lock is held while the
// reviewer thinks.
func (s *Supervisor) call(ctx context.Context, ref session.Ref, e Event) Reply {
	e.Call.Dir = cmp.Or(e.Call.Dir, e.Dir)
	if !filepath.IsAbs(e.Call.Dir) {
		e.Call.Dir = filepath.Join(e.Dir, e.Call.Dir)
	}
	st, err := s.Read(ref)
	if err != nil {
		st = s.unreadable(ref)
	}
	enter(st, e)
	v := s.decide(ctx, st, e, err)

	r := Reply{Decision: v.Decision}
	if err == nil && v.Kind != gate.KindInspect {
		r, err = s.apply(ctx, ref, e, s.settle(ctx, v, e))
	}
	if err == nil && e.Served != nil && r.Outcome != gate.Block {
		err = s.Store.Offer(e.Served.key(st.Root), e.Conversation)
	}
	if err != nil {
		r = unrecorded(v, err)
	}
	if r.Outcome == gate.Block && r.Message == "" {
		r.Message = blockMessage(r.Decision, advice(st, r.Decision))
	}
	if e.Answer != nil && e.Answer.Choice == choiceAlways && r.Outcome == gate.Allow {
		ref.Root = st.Root
		// The call itself was approved, whatever becomes of the rules.
		notice, err := s.AllowAlways(ctx, ref, v.Suggested)
		if r.say("%s", notice); err != nil {
			r.Error = err.Error()
		}
	}
	// A review is logged at once, since the answer comes in another process.
	if r.Kind != gate.KindInspect && (!awaitsAnswer(e, r.Decision) || v.review != nil) {
		s.log(v, e, r.Decision)
	}
	return r
}

// unreadable stands in for a state that cannot be read, so that the config's rules
// still apply to the reads that pass.
func (s *Supervisor) unreadable(ref session.Ref) *session.State {
	st := &session.State{Root: ref.Root, Config: s.Loader(ref.Root).Load()}
	if ref.Conversation != "" {
		st.Conversation = &session.Conversation{ID: ref.Conversation}
	}
	return st
}

// unrecorded is the reply when the state cannot be read or saved: reads pass, and
// whatever else would have run is blocked.
func unrecorded(v verdict, err error) Reply {
	if v.Outcome == gate.Block || v.Kind == gate.KindReadOnly || v.Kind == gate.KindInspect {
		return Reply{Decision: v.Decision, Error: err.Error()}
	}
	return Reply{Decision: gate.Decision{Outcome: gate.Block, Kind: gate.KindSetup, Reason: err.Error()}}
}

func (s *Supervisor) decide(ctx context.Context, st *session.State, e Event, broken error) verdict {
	v, g := verdict{st: st}, s.Gate(st)
	g.AskBeforeLoosening = e.Conversation == ""
	if broken != nil {
		g.Broken = broken.Error()
	}
	switch {
	case g.Review == nil:
	case e.Answer != nil:
		g.Review = unreviewed(e.Answer.Reason)
	default:
		g.Review = func(c call.Call) gate.Decision {
			v.review = s.review(ctx, st, e, c)
			return v.review.Decision
		}
	}
	v.Decision = g.Decide(e.Call)
	return v
}

// settle turns the gate's decision into the final one, and counts it.
func (s *Supervisor) settle(ctx context.Context, v verdict, e Event) Action {
	return func(st *session.State, r *Reply) error {
		r.Decision = v.Decision
		if st.Mode() != v.st.Mode() && v.Outcome != gate.Block {
			again := e
			again.Answer = &Answer{Reason: "the mode changed while the call was being checked"}
			r.Decision = s.decide(ctx, st, again, nil).Decision
		}
		if r.Outcome == gate.Ask {
			resolve(st, e, r)
		}
		st.Count(func(t *gate.Tally) {
			if v.review != nil {
				t.Reviewed(v.review.Decision)
			}
			if !awaitsAnswer(e, r.Decision) {
				t.Record(time.Now(), e.Call, r.Decision)
			}
		})
		if r.Outcome == gate.Allow && st.Conversation != nil {
			st.Conversation.Turn.Worked = true
		}
		return nil
	}
}

// awaitsAnswer reports whether the call will come back, to be recorded then.
func awaitsAnswer(e Event, d gate.Decision) bool { return d.Outcome == gate.Ask && e.Asker == Dialog }
