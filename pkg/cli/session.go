package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/pmode/pmode/pkg/internal/agent"
	"github.com/pmode/pmode/pkg/internal/mode"
	"github.com/pmode/pmode/pkg/internal/text"
)

func newSessionCmd(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "session",
		Short: "List, locate or reset sessions",
		Long: `A session is the state that a project's terminals, Makefiles and agents share.
Each chat in a host is a conversation attached to it.`,
		Example: "  pmode session list",
		Args:    argCount(0, 0),
		RunE:    func(*cobra.Command, []string) error { return a.runSessionList() },
	}
	cmd.AddCommand(&cobra.Command{
		Use:     "list",
		Short:   "List every session, and the conversations of this one",
		Example: "  pmode session list --json",
		Args:    argCount(0, 0),
		RunE:    func(*cobra.Command, []string) error { return a.runSessionList() },
	}, &cobra.Command{
		Use:     "path",
		Short:   "Print the path of the session's state file",
		Example: "  pmode session path",
		Args:    argCount(0, 0),
		RunE:    func(*cobra.Command, []string) error { return a.runSessionPath() },
	}, &cobra.Command{
		Use:     "reset",
		Short:   "Forget the session and its conversations",
		Long:    "Forget the session and its conversations. A state file that cannot be read is kept, with .bak added to its name.",
		Example: "  pmode session reset",
		Args:    argCount(0, 0),
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.runSessionReset(cmd.Context()) },
	})
	return cmd
}

type listedSession struct {
	Name          string         `json:"name"`
	Path          string         `json:"path"`
	Current       bool           `json:"current"`
	Mode          mode.Mode      `json:"mode,omitempty"`
	Active        time.Time      `json:"active"`
	Error         string         `json:"error,omitempty"`
	Conversations []agent.Status `json:"conversations,omitempty"`
}

func (a *app) runSessionList() error {
	s, err := a.openSession()
	if err != nil {
		return err
	}
	sessions := []listedSession{}
	for _, e := range s.Store.Sessions() {
		listed := listedSession{Path: e.Path, Current: e.Path == s.Store.Path(s.ref), Active: e.Active}
		if e.Err != nil {
			listed.Error = e.Err.Error()
		} else {
			root := s.ref.Root
			if filepath.IsAbs(e.State.Session.Name) {
				root = e.State.Session.Name
			}
			e.State.Config = s.Loader(root).Load()
			listed.Name, listed.Mode = e.State.Session.Name, e.State.Mode()
		}
		if e.Err == nil && listed.Current {
			for _, c := range s.Conversations(s.ref, e.State) {
				listed.Conversations = append(listed.Conversations, agent.NewStatus(c))
			}
		}
		sessions = append(sessions, listed)
	}
	return a.report(sessions, func() { a.printSessions(sessions) })
}

func (a *app) printSessions(sessions []listedSession) {
	if len(sessions) == 0 {
		a.warn("No session has any state yet.")
	}
	for _, s := range sessions {
		mark := " "
		if s.Current {
			mark = "*"
		}
		a.print("%s %-7s  %s  %s", mark, s.Mode, s.Active.Format("2006-01-02 15:04"), text.Line(s.Name+s.Error))
		for _, c := range s.Conversations {
			a.print("    %s  %s", text.Line(c.Conversation), c.Short())
		}
	}
}

func (a *app) runSessionPath() error {
	s, err := a.open()
	if err != nil {
		return err
	}
	path := s.Store.Path(s.ref)
	return a.report(map[string]string{"path": path}, func() { fmt.Fprintln(a.stdout, path) })
}

func (a *app) runSessionReset(ctx context.Context) error {
	s, err := a.openSession()
	if err != nil {
		return err
	}
	if a.conversation != "" {
		return errors.New("a session is reset whole, with all its conversations: leave out --conversation")
	}
	kept, err := s.Store.Reset(ctx, s.ref)
	if err != nil {
		return err
	}
	return a.report(map[string][]string{"kept": append([]string{}, kept...)}, func() {
		a.print("The session is reset.")
		for _, path := range kept {
			a.print("An unreadable file is kept as %s.", path)
		}
	})
}
