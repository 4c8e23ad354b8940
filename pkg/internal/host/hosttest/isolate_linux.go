//go:build hosts

package hosttest

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

// runIsolated runs cmd in a new network namespace. An ordinary user needs a user
// namespace for that, and keeps their own ids in it.
func runIsolated(cmd *exec.Cmd) error {
	attr := &syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWNET, Pdeathsig: unix.SIGKILL}
	if uid, gid := os.Getuid(), os.Getgid(); uid != 0 {
		attr.Cloneflags |= unix.CLONE_NEWUSER
		attr.UidMappings = []syscall.SysProcIDMap{{ContainerID: uid, HostID: uid, Size: 1}}
		attr.GidMappings = []syscall.SysProcIDMap{{ContainerID: gid, HostID: gid, Size: 1}}
		attr.AmbientCaps = []uintptr{unix.CAP_NET_ADMIN}
	}
	cmd.SysProcAttr = attr
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("cannot make a network namespace (allow user namespaces, or run as root): %w", err)
	}
	return cmd.Wait()
}

// raiseLoopback brings loopback up and starts the process afresh without the capability
// that this took: bubblewrap, which Codex uses, will not start with one.
func raiseLoopback() error {
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	lo, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	lo.SetUint16(unix.IFF_UP)

	runtime.LockOSThread() // capabilities belong to a thread
	if err := errors.Join(
		unix.IoctlIfreq(fd, unix.SIOCSIFFLAGS, lo),
		unix.Prctl(unix.PR_CAP_AMBIENT, unix.PR_CAP_AMBIENT_CLEAR_ALL, 0, 0, 0),
	); err != nil {
		return fmt.Errorf("bringing loopback up: %w", err)
	}
	return unix.Exec(os.Args[0], os.Args, os.Environ())
}
