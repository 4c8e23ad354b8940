package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/pmode/pmode/pkg/internal/agent"
	"github.com/pmode/pmode/pkg/internal/agent/reviewer"
	"github.com/pmode/pmode/pkg/internal/host"
	"github.com/pmode/pmode/pkg/internal/store/config"
	"github.com/pmode/pmode/pkg/internal/store/session"
	"github.com/pmode/pmode/pkg/internal/text"
	"github.com/pmode/pmode/pkg/internal/ui"
)

// app is the process's surroundings and the global flags.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	getenv         func(string) string
	planted        []config.Variable

	dir, session, conversation string
	json                       bool
}

// scope is the state that a command acts on.
type scope struct {
	*agent.Supervisor
	dir string
	ref session.Ref
}

// open resolves the global flags.
func (a *app) open() (scope, error) {
	s, err := a.openSession()
	if err != nil || a.conversation == "" || a.conversation == agent.NoConversation {
		return s, err
	}
	s.ref, err = s.FindConversation(s.ref, a.conversation)
	return s, err
}

// openSession is open without --conversation.
func (a *app) openSession() (scope, error) {
	dir, err := a.workDir()
	if err != nil {
		return scope{}, err
	}
	if a.dir != "" {
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			return scope{}, fmt.Errorf("-C %s: no such directory", a.dir)
		}
	}
	sup, err := a.supervisor()
	if err != nil {
		return scope{}, err
	}
	return scope{sup, dir, sup.Ref(dir, "")}, nil
}

// workDir returns the directory to act in. If that has been deleted, only the shell knows its name.
func (a *app) workDir() (string, error) {
	dir, err := filepath.Abs(a.dir)
	if err == nil {
		return dir, nil
	}
	pwd := a.getenv("PWD")
	if _, err := os.Stat(pwd); filepath.IsAbs(pwd) && errors.Is(err, os.ErrNotExist) {
		return filepath.Join(pwd, a.dir), nil
	}
	return "", fmt.Errorf("the working directory is gone (%w): change to another", err)
}

func (a *app) supervisor() (*agent.Supervisor, error) {
	binary, err := os.Executable()
	if err != nil {
		return nil, err
	}
	sup, err := agent.New(a.getenv, binary)
	if err != nil {
		return nil, err
	}
	sup.Planted = a.planted
	if a.session != "" {
		sup.Session = a.session
	}
	sup.Hosts = protected(host.NewEnv(sup))
	sup.Lenders = func(root string) []reviewer.Host { return lenders(host.NewEnv(sup), root) }
	sup.TryCommand = func(root string) string { return tryCommand(host.NewEnv(sup), root) }
	return sup, nil
}

// read returns the state, and warns if its config is broken.
func (a *app) read() (scope, *session.State, error) {
	s, err := a.open()
	if err != nil {
		return s, nil, err
	}
	st, err := s.Read(s.ref)
	if err == nil {
		a.warnIfBroken(st.Config)
	}
	return s, st, err
}

func (a *app) warnIfBroken(c config.Config) {
	if faults := c.Faults(); faults != "" {
		a.warn("pmode: only reads pass until the config is corrected: %s", faults)
	}
}

// do carries out an action and reports what it did.
func (a *app) do(ctx context.Context, action agent.Action) error {
	s, err := a.open()
	if err != nil {
		return err
	}
	return a.doIn(ctx, s, action)
}

func (a *app) doIn(ctx context.Context, s scope, action agent.Action) error {
	var status agent.Status
	r, err := s.Do(ctx, s.ref, func(st *session.State, r *agent.Reply) error {
		err := action(st, r)
		status = agent.NewStatus(st)
		return err
	})
	if err != nil {
		return err
	}
	return a.report(status, func() { a.print("%s", r.Notice) })
}

// report prints result as JSON if that was asked for, and otherwise calls plain.
func (a *app) report(result any, plain func()) error {
	if !a.json {
		plain()
		return nil
	}
	return writeJSON(a.stdout, result, "  ")
}

// writeJSON also escapes the control characters that JSON allows as they are.
func writeJSON(w io.Writer, v any, indent string) error {
	var b strings.Builder
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", indent)
	if err := enc.Encode(v); err != nil {
		return err
	}
	_, err := io.WriteString(w, text.JSON(b.String()))
	return err
}

// print writes a line of results. Like warn, it escapes control characters, so
// styled text has to go to a.stdout directly.
func (a *app) print(format string, args ...any) {
	fmt.Fprintln(a.stdout, text.Block(fmt.Sprintf(format, args...)))
}

// warn writes a message.
func (a *app) warn(format string, args ...any) {
	fmt.Fprintln(a.stderr, text.Block(fmt.Sprintf(format, args...)))
}

func (a *app) painter() ui.Painter { return ui.NewPainter(a.stdout, a.getenv) }

// terminal returns where to prompt, if a person is reading along.
func (a *app) terminal() (ui.Terminal, bool) {
	return ui.Terminal{In: a.stdin, Out: a.stdout}, !a.json && ui.IsTerminal(a.stdin) && ui.IsTerminal(a.stdout)
}

func menu(choices []agent.Choice) []ui.Option {
	options := make([]ui.Option, len(choices))
	for i, c := range choices {
		options[i] = ui.Option(c)
	}
	return options
}

// readText reads at most limit bytes of a file, or of standard input for "-".
func (a *app) readText(name string, limit int64) (string, error) {
	r := a.stdin
	if name != "-" {
		f, err := os.Open(a.path(name))
		if err != nil {
			return "", err
		}
		defer f.Close()
		r = f
	}
	data, err := io.ReadAll(io.LimitReader(text.NewReader(r), limit))
	return string(data), err
}

// path resolves a file argument against -C.
func (a *app) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(a.dir, name)
}

// cancelled makes leaving a prompt a "no" rather than an error.
func cancelled(err error) error {
	if errors.Is(err, ui.ErrCancelled) {
		return exit{exitNo, err}
	}
	return err
}
