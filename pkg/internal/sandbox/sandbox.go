// Package sandbox runs a command so that nothing lasts.
//
// The command sees the machine's files through overlays whose upper layers are in memory,
// so its writes succeed and then vanish. It has user, mount, pid, IPC and network
// namespaces of its own, no capabilities, and a seccomp filter. It shares only three pipes
// with the caller.
//
// [Run] starts the running program a second time, as the first process of those namespaces.
// So a program that uses this package begins with:
//
//	if sandbox.IsInit() {
//		os.Exit(sandbox.Init())
//	}
//
// This works on Linux 5.12 and later, on amd64 and arm64. There is no weaker fallback:
// where any step fails, nothing runs.
package sandbox

import (
	"errors"
	"io"
	"io/fs"
)

// Spec says what to run, and what it may see. Its paths are absolute, with no symbolic links.
type Spec struct {
	Argv []string // Argv[0] is looked up inside, in Env's PATH
	Env  []string
	Dir  string

	// Project is the folder whose changes are reported.
	Project string
	// Writable names more folders that must take writes even if another user owns a folder
	// above them, which is otherwise more than an unprivileged overlay can do.
	Writable []string
	// Masks says what to hide, unless it is nil. That may take a search, so it is called
	// while the sandbox is being built.
	Masks func() (Masks, error)
	// Space is how many bytes the command may write. Zero is half of the machine's memory.
	Space int64

	// The command gets pipes to these, never the files themselves. A nil Stdin is empty.
	// If Stdout and Stderr are equal, it gets one pipe for both, which keeps their order.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Masks are files and folders that are empty inside. None may hold the working directory.
type Masks struct {
	Hidden []string // these are read-only
	Blank  []string // these are writable folders
}

// Result is how a command ended. It holds what the command wrote until it is closed.
type Result struct {
	// Status is the exit status as a shell gives it: 128 plus the number of a signal, 127
	// for a program that was not found, and 126 for one that could not be started.
	Status int
	// Interrupted says that this process got SIGINT, and that the command ended of it.
	Interrupted bool
	// Obstacles are the limits of the sandbox that a failed command seems to have met.
	Obstacles []Obstacle
	// Hidden is what [Spec.Masks] said.
	Hidden []string

	layers layers
}

// Obstacle is a way in which the sandbox differs from the machine.
type Obstacle int

// The obstacles.
const (
	NoNetwork     Obstacle = iota // it tried to reach another machine
	NoServer                      // it connected to a port of loopback where nothing listens
	NoSpace                       // it filled [Spec.Space]
	NoRename                      // it renamed a folder that existed before, or across layers
	NoRemove                      // it removed a folder that existed before, on Linux before 6.6
	ForeignOwner                  // it wrote a file of another user or group
	ReadOnlyMount                 // it wrote a hidden file, /proc, /sys, or a large file beside a mount
)

// Change is a file of the project that the command would have changed. A folder counts
// only if it is empty.
type Change struct {
	Path     string // relative to the project
	Old, New *File  // nil where there is none
}

// File is one version of a changed file.
type File struct {
	Mode fs.FileMode
	Size int64
	path string
}

// ErrKilled says that the command started, but that its end is not known.
var ErrKilled = errors.New("the sandbox was killed, and the command with it; nothing was kept")

// Error says why nothing was run.
type Error struct {
	Reason string
	Remedy string // what would help; it may be empty
}

func (e *Error) Error() string { return e.Reason }

// Check sets a sandbox up for the project, with nothing to run, and says why that fails.
func Check(project string) error {
	r, err := Run(Spec{Dir: project, Project: project, Stdout: io.Discard, Stderr: io.Discard})
	if err != nil {
		return err
	}
	return r.Close()
}
