package agent

import (
	"fmt"
	"strings"
	"time"

	"github.com/pmode/pmode/pkg/internal/mode"
	"github.com/pmode/pmode/pkg/internal/policy/gate"
	"github.com/pmode/pmode/pkg/internal/store/session"
	"github.com/pmode/pmode/pkg/internal/turn/plan"
)

// Status is the state in force, as `pmode status --json` prints it.
type Status struct {
	Session      string        `json:"session"`
	Conversation string        `json:"conversation,omitempty"`
	Host         string        `json:"host,omitempty"`
	Active       time.Time     `json:"active,omitzero"` // only in an Overview
	Mode         mode.Mode     `json:"mode"`
	Asker        session.Asker `json:"asker,omitempty"`
	Inherited    bool          `json:"inherited,omitzero"`     // the mode is the session's
	PlanModeFrom string        `json:"planModeFrom,omitempty"` // another project, whose plan mode reaches this one
	AutoDepth    int           `json:"autoDepth"`
	FollowUps    int           `json:"followUps"`
	Done         bool          `json:"done"`
	Plan         *PlanStatus   `json:"plan,omitempty"`
	Guard        GuardStatus   `json:"guard"`
	tally        gate.Tally
	meaning      string
}

// PlanStatus is how far a plan has come.
type PlanStatus struct {
	Status plan.Status `json:"status"`
	Done   int         `json:"done"`
	Total  int         `json:"total"`
}

// GuardStatus is the guard's switch and counters.
type GuardStatus struct {
	Enabled         bool   `json:"enabled"`
	Checked         int    `json:"checkedActions"`
	Blocked         int    `json:"blockedActions"`
	Reviewer        string `json:"classifierModel,omitempty"`
	ReviewerAllowed int    `json:"classifierAllowed"`
	ReviewerDenied  int    `json:"classifierDenied"`
}

// NewStatus sums up a state.
func NewStatus(st *session.State) Status {
	t := st.Tally()
	s := Status{
		Session:   st.Session.Name,
		Mode:      st.Mode(),
		AutoDepth: st.Depth(),
		Done:      st.Done(),
		Guard:     GuardStatus{st.Guard(), t.Checked, t.Blocked, hostConfig(st).Reviewer().Model, t.ReviewerAllowed, t.ReviewerDenied},
		tally:     t,
		meaning:   meaning(st),
	}
	if c := st.Conversation; c != nil {
		s.Conversation, s.Inherited, s.FollowUps = c.ID, st.InheritsMode(), c.Turn.FollowUps
		s.Host, s.Asker = c.Host, c.Seen.Asker
	}
	if st.FollowsNeighbour() && s.Mode == mode.Plan {
		s.PlanModeFrom = st.Neighbour.Root
	}
	if p := st.Plan(); len(p.Steps) > 0 {
		s.Plan = &PlanStatus{Status: p.Status}
		s.Plan.Done, s.Plan.Total = p.Progress()
	}
	return s
}

// Short returns one line for a prompt or a status bar, such as
// "auto ↻3/20 ☑ 2/5 AM ● a:12 d:2".
func (s Status) Short() string {
	parts := []string{string(s.Mode)}
	switch {
	case s.Mode != mode.Auto:
	case s.Done:
		parts = append(parts, "(done)")
	case s.FollowUps > 0 && s.AutoDepth == 0:
		parts = append(parts, fmt.Sprintf("↻%d", s.FollowUps))
	case s.FollowUps > 0:
		parts = append(parts, fmt.Sprintf("↻%d/%d", s.FollowUps, s.AutoDepth))
	}
	if p := s.Plan; p != nil && p.Status != plan.Complete {
		parts = append(parts, fmt.Sprintf("☑ %d/%d", p.Done, p.Total))
	}
	return strings.Join(append(parts, s.tally.Segment(s.Guard.Enabled)), " ")
}

// View is what a host with a UI of its own shows and keeps after an event.
type View struct {
	Mode   mode.Mode `json:"mode"`
	Status string    `json:"status"`
	// Steps is the checklist of a plan that is being executed.
	Steps []string `json:"steps,omitempty"`
	// Todo says whether to offer the model the todo tool.
	Todo bool `json:"todo"`
	// Briefing is the current Context, for hosts that add it to every request.
	Briefing string `json:"briefing"`
	// Snapshot is opaque. A host that can rewind stores each new one in the branch.
	Snapshot string `json:"snapshot"`
}

func newView(st *session.State) *View {
	p := st.Plan()
	v := &View{
		Mode:     st.Mode(),
		Status:   NewStatus(st).Short(),
		Todo:     wantsTodo(p),
		Briefing: briefing(st),
		Snapshot: st.Snapshot(),
	}
	if p.Status == plan.Executing {
		v.Steps = p.Checklist()
	}
	return v
}
