package ui

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"os"
	"os/exec"
	"os/signal"

	"github.com/charmbracelet/x/ansi"
	"github.com/mattn/go-shellwords"
)

// Page writes text to out, through the user's pager if that is a terminal which it would overflow.
func Page(ctx context.Context, out io.Writer, getenv func(string) string, text []byte) error {
	argv, _ := shellwords.Parse(cmp.Or(getenv("PMODE_PAGER"), getenv("PAGER"), "less"))
	if len(argv) > 0 && !fits(out, text) && getenv("TERM") != "dumb" {
		cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(text), out, out
		cmd.Env = append(os.Environ(), "LESS="+cmp.Or(getenv("LESS"), "FX")+" -R") // without -R, colours show as escapes
		// Ctrl-C is the pager's to handle, or it would be left behind on the shell's terminal.
		interrupts := make(chan os.Signal, 1)
		signal.Notify(interrupts, os.Interrupt)
		defer signal.Stop(interrupts)
		if cmd.Start() == nil {
			_ = cmd.Wait() // it has said what went wrong
			return nil
		}
	}
	_, err := out.Write(text)
	return err
}

func fits(out io.Writer, text []byte) bool {
	width, rows := size(out)
	if width == 0 {
		return true
	}
	for line := range bytes.Lines(text) {
		if rows -= 1 + max(ansi.StringWidth(string(line))-1, 0)/width; rows < 1 {
			return false
		}
	}
	return true
}
