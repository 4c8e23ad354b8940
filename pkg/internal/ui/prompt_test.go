package ui

import (
	"errors"
	"io"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"
)

func TestTheEndOfInputAnswersNoPrompt(t *testing.T) {
	t.Setenv("TERM", "dumb")
	options := []Option{{"run", "Run"}, {"stay", "Stay"}}
	for name, ask := range map[string]func(Terminal) error{
		"select": func(term Terminal) error {
			_, err := term.Select(t.Context(), "Next?", "", options, "run")
			return err
		},
		"pick": func(term Terminal) error {
			_, err := term.Pick(t.Context(), "Which?", options, []string{"run"})
			return err
		},
		"confirm": func(term Terminal) error {
			_, err := term.Confirm(t.Context(), "Sure?")
			return err
		},
	} {
		for _, typed := range []string{"", "9", "9\n", "x\n"} {
			for _, end := range []error{io.EOF, syscall.EIO} {
				in := io.MultiReader(strings.NewReader(typed), iotest.ErrReader(end))
				if err := ask(Terminal{In: in, Out: io.Discard}); !errors.Is(err, ErrCancelled) {
					t.Errorf("%s, after %q and %v: got %v, want it cancelled", name, typed, end, err)
				}
			}
		}
		if err := ask(Terminal{In: strings.NewReader("\n0\n"), Out: io.Discard}); err != nil {
			t.Errorf("%s, after an answer: %v", name, err)
		}
	}
}
