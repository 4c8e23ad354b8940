//go:build hosts && !linux

package hosttest

import (
	"errors"
	"os/exec"
)

var errNotLinux = errors.New("host tests need Linux, whose network namespaces keep the hosts offline")

func runIsolated(*exec.Cmd) error { return errNotLinux }

func raiseLoopback() error { return errNotLinux }
