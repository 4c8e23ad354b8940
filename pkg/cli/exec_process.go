package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
)

// become replaces the process with a program, which hands over its status, its signals
// and make's job server. It returns only on failure, with the status that a shell would give.
func become(argv, env []string) error {
	program, err := exec.LookPath(argv[0])
	if err == nil {
		ignoreAsMakeDoes()
		err = syscall.Exec(program, argv, env)
	}
	if errors.Is(err, syscall.ENOEXEC) { // a script without #!
		err = syscall.Exec("/bin/sh", append([]string{"sh", program}, argv[1:]...), env)
	}
	if lookUp, ok := errors.AsType[*exec.Error](err); ok {
		err = lookUp.Err
	}
	status := exitBlocked
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		status = exitMissing
	}
	return exit{status, fmt.Errorf("cannot run %s: %w", argv[0], err)}
}

// ignoreAsMakeDoes ignores again the signals that this process was started to ignore.
// Of those, Go's runtime keeps SIGHUP and SIGINT, and resets the rest before main.
// But make hands its own down unchanged, and Linux shows them.
func ignoreAsMakeDoes() {
	data, _ := os.ReadFile("/proc/" + strconv.Itoa(os.Getppid()) + "/status") // other systems have none
	status := string(data)
	if !strings.HasPrefix(status, "Name:\tmake\n") && !strings.HasPrefix(status, "Name:\tgmake\n") {
		return
	}
	var mask uint64
	_, rest, _ := strings.Cut(status, "\nSigIgn:")
	_, _ = fmt.Sscanf(rest, "%x", &mask) // on failure, nothing is ignored
	for n := 1; mask != 0; n, mask = n+1, mask>>1 {
		if mask&1 != 0 {
			signal.Ignore(syscall.Signal(n))
		}
	}
}
