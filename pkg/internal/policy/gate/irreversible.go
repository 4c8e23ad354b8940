package gate

import (
	"slices"

	"github.com/pmode/pmode/pkg/internal/bash/classify"
	"github.com/pmode/pmode/pkg/internal/bash/effect"
	"github.com/pmode/pmode/pkg/internal/bash/shell"
	"github.com/pmode/pmode/pkg/internal/call"
	"github.com/pmode/pmode/pkg/internal/mode"
	"github.com/pmode/pmode/pkg/internal/policy/irreversible"
	"github.com/pmode/pmode/pkg/internal/policy/rules"
)

// irreversible asks about what cannot be undone. In auto mode, a reviewer decides instead.
func (q *inquiry) irreversible() Decision {
	g := q.gate
	// A read of this machine loses nothing, and a call that will be blocked needs no checkpoint.
	harmless := q.onlyReads() && q.verdict.Verdict != classify.NetworkRead
	if len(g.Irreversible) == 0 || harmless || q.setup().Outcome == Block || q.planMode().Outcome == Block {
		return Decision{}
	}
	switch f, found := q.loss(); {
	case !found:
		return Decision{}
	case g.Mode == mode.Auto && g.Review != nil:
		q.lossToReview = f.Reason()
		return Decision{Reason: "left to the reviewer: " + q.lossToReview}
	default:
		return decided(Ask, KindIrreversible, f.Reason())
	}
}

// loss returns the first loss that is in force, that no allow rule spells out, and that no checkpoint covers.
func (q *inquiry) loss() (irreversible.Finding, bool) {
	var coverable []irreversible.Finding
	var destroys []effect.Access
	for f := range q.losses(q.Script, slices.Concat(q.accesses, q.away)).Findings() {
		switch {
		case !slices.Contains(q.gate.Irreversible, string(f.Kind)) || q.isSpelledOut(f):
		case f.Covered:
			coverable, destroys = append(coverable, f), append(destroys, f.Destroys...)
		default:
			return f, true
		}
	}
	if coverable == nil || q.gate.Uncovered == nil {
		return irreversible.Finding{}, false
	}
	why := q.gate.Uncovered(slices.Concat(q.accesses, destroys), destroys)
	f := coverable[0]
	if f.Why = "pmode could not bring them back, because " + why; len(coverable) > 1 {
		f.Part, f.Does = q.Call.Command, "destroys files or changes that may never have been committed" // any of them may be the cause
	}
	return f, why != ""
}

func (q *inquiry) losses(script *shell.Script, accesses []effect.Access) irreversible.Call {
	return irreversible.Call{Place: q.Place, Git: q.gate.Git, Secrets: q.gate.SecretPaths, Script: script, Accesses: accesses}
}

// isSpelledOut reports whether an allow rule names the very loss, and not only its program.
func (q *inquiry) isSpelledOut(f irreversible.Finding) bool {
	if q.Script == nil {
		named := slices.DeleteFunc(slices.Clone(q.gate.Allow), func(r rules.Rule) bool {
			_, pattern := r.Split()
			_, _, secret := q.Reached(q.gate.SecretPaths, []rules.File{q.LocatePattern(pattern)})
			return !secret
		})
		_, allowed := q.Allowed(named)
		return allowed
	}
	return q.Spells(q.gate.Allow, q.Script.Commands[f.Command], func(rule *shell.Script) bool {
		accesses, _ := effect.Of(call.Call{Kind: call.Shell, Dir: q.Root}, rule, q.Home) // too much is no loss
		for own := range q.losses(rule, accesses).Findings() {
			if own.Kind == f.Kind {
				return true
			}
		}
		return false
	})
}
