package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/pmode/pmode/pkg/internal/text"
)

// supervise runs the command, kills whatever outlives it, and returns its exit status.
func supervise(o orders, c control) int {
	if len(o.Argv) == 0 {
		return 0
	}
	// Scripts signal every process that they can see, and Go would end at these.
	signal.Notify(make(chan os.Signal, 1), unix.SIGHUP, unix.SIGINT, unix.SIGQUIT, unix.SIGTERM)
	command, err := start(o)
	if err != nil {
		fmt.Fprintf(os.Stderr, "pmode: cannot run %s: %s\n", text.Line(string(o.Argv[0])), text.Line(err.Error()))
		if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
			return 127
		}
		return 126
	}
	go func() {
		for s := syscall.Signal(0); c.Decode(&s) == nil; {
			_ = unix.Kill(-command, s) // the group may have ended
		}
		_ = unix.Kill(-1, unix.SIGKILL) // the launcher is gone
	}()
	return reap(command)
}

func start(o orders) (pid int, err error) {
	argv, env := convert[string](o.Argv), convert[string](o.Env)
	for _, variable := range env {
		if value, ok := strings.CutPrefix(variable, "PATH="); ok {
			err = os.Setenv("PATH", value)
		}
	}
	if err != nil {
		return 0, err
	}
	program, err := exec.LookPath(argv[0])
	if err != nil && !errors.Is(err, exec.ErrDot) {
		return 0, errors.Unwrap(err) // without the name
	}
	stdin := os.Stdin
	// Some programs, ripgrep for one, do other work when their input is a pipe.
	if o.NullStdin {
		if stdin, err = os.Open(os.DevNull); err != nil {
			return 0, err
		}
	}
	defer stdin.Close()
	attr := &syscall.ProcAttr{
		Env:   env,
		Files: []uintptr{stdin.Fd(), os.Stdout.Fd(), os.Stderr.Fd()},
		Sys:   &syscall.SysProcAttr{Setpgid: true},
	}
	if pid, err = syscall.ForkExec(program, argv, attr); errors.Is(err, syscall.ENOEXEC) { // a script without #!
		return syscall.ForkExec("/bin/sh", append([]string{"sh", program}, argv[1:]...), attr)
	}
	return pid, err
}

// reap waits until this is the only process left.
func reap(command int) (status int) {
	for {
		var ws unix.WaitStatus
		switch pid, err := unix.Wait4(-1, &ws, unix.WALL, nil); {
		case errors.Is(err, unix.ECHILD):
			return status
		case pid == command:
			if status = ws.ExitStatus(); ws.Signaled() {
				status = 128 + int(ws.Signal())
			}
			_ = unix.Kill(-1, unix.SIGKILL) // there may be nobody left
		}
	}
}
