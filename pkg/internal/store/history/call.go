package history

import (
	"context"
	"crypto/rand"
	"os"
	"time"

	"github.com/pmode/pmode/pkg/internal/bash/effect"
	"github.com/pmode/pmode/pkg/internal/store/checkpoint"
	"github.com/pmode/pmode/pkg/internal/store/journal"
)

// Call is one that is about to run, and may change files.
type Call struct {
	Turn         journal.Name
	Conversation string
	// Slot names the call again at its end.
	Slot string
	// EndsReported says that the host reports the ends of calls, so this one ends no other.
	EndsReported bool

	Dir string // in which it runs
	// FileTool says that it changes nothing but what Accesses name.
	FileTool bool
	Accesses []effect.Access
	// Destroys holds those accesses for which the caller wants to be sure that they can be undone.
	Destroys []effect.Access
}

// Begun is the checkpoint before a call.
type Begun struct {
	// Key names the call in the journal. It is empty if no checkpoint was taken.
	Key string
	// Uncovered says why the checkpoint does not hold all that the call destroys, if it does not.
	Uncovered string
	// News tells the user what is left out, the first time that it is.
	News []string
}

// Begin takes the checkpoint before a call. What goes wrong is part of the result, and no reason to block the call.
func (h History) Begin(ctx context.Context, c Call) (b Begun) {
	if h.Settings.NoCheckpoints {
		return Begun{Uncovered: errOff.Error()}
	}
	err := h.locked(ctx, func(s *session) error {
		if s.overfull() {
			_ = s.prune(c.Turn) // what does not fit is reported below
		}
		ctx, cancel := context.WithTimeout(ctx, h.Settings.Timeout)
		defer cancel()
		b = s.begin(ctx, c)
		return nil
	})
	if err != nil {
		b.Uncovered = failure(err)
		_ = h.Journal().Append(c.Turn, journal.LeftOut{unsavedCall(b.Uncovered)}) // it may well fail for the same reason
		b.News = []string{unsavedCall(b.Uncovered)}
	}
	return b
}

func (s *session) begin(ctx context.Context, c Call) Begun {
	failed := s.store.Unscannable()
	if c.FileTool {
		failed = nil
	}
	targets, _ := s.targets(c.Accesses, c.FileTool)
	l := look{project: !c.FileTool && failed == nil, next: targets, fate: func(r *running) fate {
		switch {
		case r.Conversation != c.Conversation:
			return goesOn
		case r.Slot == c.Slot:
			return ended
		case c.EndsReported:
			return goesOn
		}
		return overtaken
	}}
	scan, err := s.observe(ctx, l)
	if l.project {
		failed = err
	}
	r := &running{
		Turn: c.Turn, Conversation: c.Conversation, Slot: c.Slot,
		Key: rand.Text()[:8], Began: time.Now(), Host: hostProcess(),
	}
	if r.Project = l.project && err == nil; r.Project {
		s.ledger.LastScan = c.Turn
	} else {
		scan = nil
	}
	var omissions []checkpoint.Omission
	r.Watch, omissions = s.store.Watch(ctx, targets, scan)
	if r.Lingers = !c.FileTool && len(r.Watch.Starts) > 0; r.Project || len(r.Watch.Starts) > 0 {
		if err := s.saveRunning(r); err != nil {
			failed, r.Key = err, ""
		}
	}

	b := Begun{Key: r.Key, Uncovered: s.uncovered(c.Destroys, omissions, failed)}
	var notes []string
	if scan != nil {
		omissions, notes = append(omissions, scan.Omissions...), s.strayed(c.Dir, scan)
	}
	b.News = s.noteLeftOut(c.Turn, append(leftOut(omissions, failed), notes...))
	return b
}

// End takes the checkpoint after the call in a slot, if there was one before it.
func (h History) End(ctx context.Context, conversation, slot string) error {
	if _, err := os.Lstat(h.runningPath(conversation, slot)); err != nil {
		return nil
	}
	return h.conclude(ctx, only(func(r *running) bool { return r.Conversation == conversation && r.Slot == slot }, returned))
}

// Overtake ends the calls of a conversation whose host reports no ends, now that it makes another.
func (h History) Overtake(ctx context.Context, conversation string) error {
	return h.concludeAll(ctx, conversation, overtaken)
}

// EndAll ends the calls of a conversation whose model has finished.
func (h History) EndAll(ctx context.Context, conversation string) error {
	return h.concludeAll(ctx, conversation, ended)
}

// Abandon ends the calls of a conversation that was interrupted, and now goes on.
func (h History) Abandon(ctx context.Context, conversation string) error {
	return h.concludeAll(ctx, conversation, abandoned)
}

// AbandonHost ends the calls of this hook's host, which has dropped their conversation.
func (h History) AbandonHost(ctx context.Context) error {
	if len(h.runningNames("")) == 0 {
		return nil
	}
	host := hostProcess()
	return h.conclude(ctx, only(func(r *running) bool { return r.Host == host }, abandoned))
}

// CatchUp brings the journal up to date with what the running calls have changed so far.
func (h History) CatchUp(ctx context.Context) error { return h.concludeAll(ctx, "", unknown) }

// concludeAll gives a fate to the calls of a conversation, or of all.
func (h History) concludeAll(ctx context.Context, conversation string, f fate) error {
	if len(h.runningNames(conversation)) == 0 {
		return nil
	}
	return h.conclude(ctx, only(func(r *running) bool { return conversation == "" || r.Conversation == conversation }, f))
}

func (h History) conclude(ctx context.Context, fate func(*running) fate) error {
	return h.locked(ctx, func(s *session) error {
		ctx, cancel := context.WithTimeout(ctx, h.Settings.Timeout)
		defer cancel()
		_, err := s.observe(ctx, look{fate: fate})
		return err
	})
}
