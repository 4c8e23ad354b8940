package history

import "golang.org/x/sys/unix"

// describeProcess returns the name and the parent of a process, or nothing.
func describeProcess(pid int) (name string, parent int) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return "", 0
	}
	return unix.ByteSliceToString(info.Proc.P_comm[:]), int(info.Eproc.Ppid)
}
