package ui

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"
	"charm.land/huh/v2"

	"github.com/pmode/pmode/pkg/internal/text"
)

// ErrCancelled reports that the user left a prompt without answering.
var ErrCancelled = errors.New("cancelled; nothing changed")

// ErrInterrupted is ErrCancelled by Ctrl-C.
var ErrInterrupted = fmt.Errorf("%w", ErrCancelled)

// Terminal is where the user can be asked.
type Terminal struct {
	In  io.Reader
	Out io.Writer
}

// Option is one answer to a prompt.
type Option struct{ Value, Label string }

// Select asks for one of options, starting at the one whose value is current.
func (t Terminal) Select(ctx context.Context, title, detail string, options []Option, current string) (string, error) {
	err := t.run(ctx, huh.NewSelect[string]().
		Title(text.Line(title)).
		Description(text.Block(detail)).
		Options(huhOptions(options)...).
		Value(&current))
	return current, err
}

// Confirm asks a question whose answer is no unless the user says otherwise.
func (t Terminal) Confirm(ctx context.Context, question string) (bool, error) {
	var yes bool
	err := t.run(ctx, huh.NewConfirm().Title(text.Line(question)).Value(&yes))
	return yes, err
}

// Input asks for a line of text that passes validate.
func (t Terminal) Input(ctx context.Context, title, value string, validate func(string) error) (string, error) {
	err := t.run(ctx, huh.NewInput().Title(text.Line(title)).Validate(validate).Value(&value))
	return value, err
}

func huhOptions(options []Option) []huh.Option[string] {
	converted := make([]huh.Option[string], len(options))
	for i, o := range options {
		converted[i] = huh.NewOption(text.Line(o.Label), o.Value)
	}
	return converted
}

// run shows a field until it is answered. Any other end is an error, because the field
// holds a value from the start.
func (t Terminal) run(ctx context.Context, field huh.Field) error {
	keys := huh.NewDefaultKeyMap()
	keys.Quit = key.NewBinding(key.WithKeys("ctrl+c", "esc"))
	left := ErrCancelled
	watch := tea.WithFilter(func(_ tea.Model, msg tea.Msg) tea.Msg {
		if pressed, ok := msg.(tea.KeyPressMsg); ok && pressed.String() == "ctrl+c" {
			left = ErrInterrupted
		}
		return msg
	})
	form := huh.NewForm(huh.NewGroup(field)).
		WithProgramOptions(watch, tea.WithoutSignalHandler()).
		WithTheme(huh.ThemeFunc(huh.ThemeBase16)).
		WithKeyMap(keys).
		WithInput(t.In).
		WithOutput(t.Out)
	if isDumb() {
		in := &typing{Reader: t.In}
		if err := form.WithInput(in).RunWithContext(ctx); err != nil || !in.ended {
			return err
		}
		return ErrCancelled
	}
	err := holdingSignals(ctx, form.RunWithContext)
	if errors.Is(err, huh.ErrUserAborted) || err == nil && form.State != huh.StateCompleted {
		return left
	}
	return err
}

// typing notices the end of the input, which a numbered list would take for its default answer.
type typing struct {
	io.Reader
	ended bool
}

func (t *typing) Read(p []byte) (int, error) {
	if t.ended {
		return 0, io.EOF
	}
	n, err := t.Reader.Read(p)
	if t.ended = err != nil; t.ended {
		n += copy(p[n:], "\n\n") // the list panics if the last line was no valid answer
	}
	return n, nil
}

// isDumb reports whether forms fall back to numbered lists, which have no descriptions.
func isDumb() bool { return os.Getenv("TERM") == "dumb" }

// Pick lets the user change which of the options are chosen, in a list that scrolls.
func (t Terminal) Pick(ctx context.Context, title string, options []Option, chosen []string) ([]string, error) {
	const frame = 4 // rows for the title and the keys
	_, rows := size(t.Out)
	err := t.run(ctx, huh.NewMultiSelect[string]().
		Title(text.Line(title)).
		Options(huhOptions(options)...).
		Height(min(len(options), max(rows-2*frame, frame))+1).
		Value(&chosen))
	return chosen, err
}
