package ui

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// OpenTTY returns the controlling terminal, which works even when the standard
// streams are pipes, as they are under make. It fails if there is none, or if the
// process is in the background, where reading would stop it.
func OpenTTY() (*os.File, error) {
	tty, err := os.OpenFile("/dev/tty", os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	if group, err := unix.IoctlGetInt(int(tty.Fd()), unix.TIOCGPGRP); err != nil || group != unix.Getpgrp() {
		return nil, errors.Join(errors.New("not in the foreground"), tty.Close())
	}
	return tty, nil
}

// DiscardTypeahead drops the lines that were typed before a question could be seen,
// so that a stray Enter does not answer it.
func DiscardTypeahead() {
	fd, err := unix.Open("/dev/tty", unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return
	}
	defer unix.Close(fd)
	for buffer, n := make([]byte, 1024), 1; n > 0; {
		n, _ = unix.Read(fd, buffer) // it fails when nothing is left
	}
}

// TakeTurn waits until no other pmode is prompting on this terminal, as the jobs
// of make -j would. Closing the file ends the turn.
func TakeTurn(dir string) (*os.File, error) {
	terminal, err := unix.Getsid(0)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	f, err := os.OpenFile(filepath.Join(dir, "prompt.lock"), os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return nil, err
	}
	// Each terminal locks its own byte of the one file.
	lock := unix.Flock_t{Type: unix.F_WRLCK, Start: int64(terminal), Len: 1}
	if err := unix.FcntlFlock(f.Fd(), unix.F_SETLKW, &lock); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// size returns the columns and rows of a terminal, or zeros.
func size(stream any) (width, height int) {
	if f, ok := stream.(*os.File); ok {
		width, height, _ = term.GetSize(int(f.Fd())) // it fails for all but a terminal
	}
	return max(width, 0), max(height, 0)
}

// Width returns the columns of a terminal, or zero.
func Width(out io.Writer) int {
	width, _ := size(out)
	return width
}

// IsTerminal reports whether stream is a terminal.
func IsTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}
