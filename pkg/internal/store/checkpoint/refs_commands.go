package checkpoint

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/pmode/pmode/pkg/internal/bash/shell"
)

// RefCommands returns the shell commands that take back the changes, as far as that is still to do.
func (s *Store) RefCommands(ctx context.Context, changes []RefChange) []string {
	if len(changes) == 0 {
		return nil
	}
	before, errBefore := s.readRefs(changes[0].Before)
	after, errAfter := s.readRefs(changes[len(changes)-1].After)
	now, err := s.askGit(ctx)
	if errors.Join(errBefore, errAfter, err) != nil {
		return nil
	}
	commands := refCommands(before, after, now)
	check := s.git(ctx, "cat-file", "--batch-check")
	check.Stdin = strings.NewReader(lines(before.tips()))
	if out, _ := check.Output(); len(commands) == 0 || !bytes.Contains(out, []byte(" missing")) {
		return commands
	}
	for _, c := range changes {
		if _, err := os.Stat(s.object(c.Pack)); err == nil {
			commands = slices.Insert(commands, 0, "git unpack-objects < "+shell.Quote(s.object(c.Pack)))
		}
	}
	return commands
}

func refCommands(before, after, now refs) (commands []string) {
	add := func(args ...string) { commands = append(commands, "git "+shell.Join(args)) }
	moved := func(was, became, is string) bool { return was != became && was != is }

	for _, name := range slices.Sorted(maps.Keys(before.Branches)) {
		if commit := before.Branches[name]; moved(commit, after.Branches[name], now.Branches[name]) {
			add("update-ref", string(name), commit)
		}
	}
	switch {
	case !moved(before.Head, after.Head, now.Head):
	case strings.HasPrefix(before.Head, "refs/"):
		add("symbolic-ref", "HEAD", before.Head)
	default:
		add("update-ref", "--no-deref", "HEAD", before.Head)
	}
	// The index has to follow HEAD, and loses what is staged in it.
	reset := before.commit() != "" && moved(before.commit(), after.commit(), now.commit())
	if reset {
		add("reset", "--quiet")
	}
	for _, name := range slices.Sorted(maps.Keys(before.Staged)) {
		switch version := before.Staged[name]; {
		case !reset && !moved(version, after.Staged[name], now.Staged[name]):
		case strings.HasPrefix(version, deleted):
			add("update-index", "--force-remove", "--", string(name))
		default:
			add("update-index", "--add", "--cacheinfo", version+","+string(name))
		}
	}
	for _, st := range slices.Backward(before.Stashes) {
		if !slices.Contains(after.Stashes, st) && !slices.Contains(now.Stashes, st) {
			add("stash", "store", "-m", st.Subject, st.Commit)
		}
	}
	return commands
}

// commit returns the one that HEAD leads to, or "" on a branch that has none yet.
func (r refs) commit() string {
	if strings.HasPrefix(r.Head, "refs/") {
		return r.Branches[Path(r.Head)]
	}
	return r.Head
}
