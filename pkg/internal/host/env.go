package host

import (
	"os"
	"os/exec"
	"strings"

	"github.com/pmode/pmode/pkg/internal/agent"
)

// Env is the machine as a host sees it.
type Env struct {
	Home     string
	Getenv   func(string) string
	Binary   string // the absolute path of pmode
	StateDir string // pmode's own
}

// NewEnv returns the machine that sup works on.
func NewEnv(sup *agent.Supervisor) Env { return Env{sup.Home, sup.Getenv, sup.Binary, sup.Store.Dir} }

// IsBinary reports whether command, a path or a name on PATH, is this very pmode.
func (e Env) IsBinary(command string) bool {
	path, err := exec.LookPath(command)
	if err != nil {
		return false
	}
	theirs, errTheirs := os.Stat(path)
	ours, errOurs := os.Stat(e.Binary)
	return errTheirs == nil && errOurs == nil && os.SameFile(theirs, ours)
}

// ExpandHome replaces a leading ~ with the home directory.
func (e Env) ExpandHome(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return e.Home + path[1:]
	}
	return path
}
