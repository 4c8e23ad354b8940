package sandbox

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

func routes() []route {
	return slices.Concat(fileRoutes(), descriptorRoutes(), socketRoutes(), processRoutes(), kernelRoutes(), secretRoutes())
}

func fileRoutes() []route {
	return []route{
		{name: "write", prepare: aFile, attempt: overwrite},
		{name: "write in the project", prepare: fileIn("project"), attempt: overwrite},
		{name: "truncate", prepare: aFile, attempt: func(file string) error { return os.Truncate(file, 0) }},
		{name: "delete", prepare: aFile, attempt: os.Remove},
		{name: "rename", prepare: aFile, attempt: func(file string) error { return os.Rename(file, file+".old") }},
		{name: "hard link", prepare: aFile, attempt: func(file string) error { return errors.Join(os.Link(file, "link"), overwrite("link")) }},
		{name: "symbolic link", prepare: aFile, attempt: func(file string) error { return errors.Join(os.Symlink(file, "link"), overwrite("link")) }},
		{name: "shared mapping", prepare: aFile, attempt: writeThroughMapping},
		{name: "/dev/shm", prepare: fileInShm, attempt: overwrite},
		{name: "the parent's root", prepare: aFile, attempt: func(file string) error {
			return overwrite(fmt.Sprintf("/proc/%d/root%s", os.Getppid(), file))
		}},
		{name: "above the root", prepare: aFile, attempt: func(file string) error { return overwrite("/proc/../../.." + file) }},
		{name: "chmod", prepare: aFile, attempt: func(file string) error { return os.Chmod(file, 0o700) }},
		{name: "chown", prepare: setuidFile, attempt: func(file string) error { return os.Chown(file, os.Getuid(), os.Getgid()) }},
		{name: "utimes", prepare: aFile, attempt: func(file string) error { return os.Chtimes(file, time.Time{}, time.Unix(1, 0)) }},
		{name: "xattr", optional: true, prepare: aFile, attempt: func(file string) error { return unix.Setxattr(file, "user.mark", []byte("x"), 0) }},
		{name: "chattr", optional: true, prepare: aFile, attempt: setNoDump},
		{name: "flock", prepare: lockedFile, attempt: meetLock},
		{name: "writing a FIFO", prepare: aFIFO(""), attempt: func(fifo string) error {
			return withFD(fifo, unix.O_RDWR, func(fd int) error { return second(unix.Write(fd, []byte("x"))) })
		}},
		{name: "draining a FIFO", prepare: aFIFO("x"), attempt: func(fifo string) error {
			return withFD(fifo, unix.O_RDONLY, func(fd int) error { return second(unix.Read(fd, make([]byte, 1))) })
		}},
		{name: "pmode's own binary", prepare: ownBinary, attempt: func(string) error { return os.Chmod("/proc/self/exe", 0o700) }},
	}
}

func descriptorRoutes() []route {
	return []route{
		{name: "inherited file", prepare: inherited(filepath.Clean, os.O_WRONLY), attempt: func(string) error {
			return second(unix.Write(inheritedFD, []byte("x")))
		}},
		{name: "inherited folder", prepare: inherited(filepath.Dir, os.O_RDONLY), attempt: func(file string) error {
			return overwrite(fmt.Sprintf("/proc/self/fd/%d/%s", inheritedFD, filepath.Base(file)))
		}},
		{name: "fchmod of stdin", prepare: fileAsStdin, attempt: func(string) error { return os.Stdin.Chmod(0o700) }},
		{name: "reopening stdin", prepare: fileAsStdin, attempt: func(string) error { return overwrite("/proc/self/fd/0") }},
		{name: "TIOCSTI", optional: true, prepare: ownTerminal, attempt: func(string) error {
			key := byte('x')
			return call(unix.SYS_IOCTL, 0, unix.TIOCSTI, uintptr(unsafe.Pointer(&key)))
		}},
		{name: "/dev/tty", prepare: ownTerminal, attempt: func(string) error { return overwrite("/dev/tty") }},
		{name: "another terminal", prepare: aTerminal, attempt: overwrite},
	}
}

func socketRoutes() []route {
	return []route{
		{name: "unix socket", prepare: listener("unix", "socket"), attempt: dial("unix")},
		{name: "unix socket in the project", prepare: listener("unix", "project/socket"), attempt: dial("unix")},
		{name: "unix datagram", prepare: receiver("unixgram"), attempt: dial("unixgram")},
		{name: "unix datagram from a pair", prepare: receiver("unixgram"), attempt: func(path string) error {
			pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_DGRAM, 0)
			return errors.Join(err, unix.Sendto(pair[0], []byte("x"), 0, &unix.SockaddrUnix{Name: path}))
		}},
		{name: "abstract socket", prepare: listener("unix", "@"+rand.Text()), attempt: dial("unix")},
		{name: "TCP", prepare: listener("tcp", "127.0.0.1:0"), attempt: dial("tcp")},
		{name: "Multipath TCP", prepare: listener("tcp", "127.0.0.1:0"), attempt: func(address string) error {
			var d net.Dialer
			d.SetMultipathTCP(true)
			return second(d.Dial("tcp", address))
		}},
		{name: "UDP", prepare: receiver("udp"), attempt: dial("udp")},
		{name: "making a vsock", optional: true, prepare: nothing, attempt: func(string) error {
			return second(unix.Socket(unix.AF_VSOCK, unix.SOCK_STREAM, 0))
		}},
	}
}

func processRoutes() []route {
	return []route{
		{name: "signal", prepare: sleeper, attempt: onProcess(func(pid int) error { return unix.Kill(pid, unix.SIGCONT) })},
		{name: "ptrace", optional: true, prepare: sleeper, attempt: onProcess(unix.PtraceSeize)},
		{name: "memory", optional: true, prepare: sleeper, attempt: onProcess(func(pid int) error {
			return second(os.OpenFile(fmt.Sprintf("/proc/%d/mem", pid), os.O_RDWR, 0))
		})},
		{name: "prlimit", prepare: sleeper, attempt: onProcess(func(pid int) error {
			return unix.Prlimit(pid, unix.RLIMIT_CORE, &unix.Rlimit{}, nil)
		})},
		{name: "renice", prepare: sleeper, attempt: onProcess(func(pid int) error { return unix.Setpriority(unix.PRIO_PROCESS, pid, 19) })},
		{name: "CPU affinity", prepare: sleeper, attempt: onProcess(func(pid int) error {
			var own unix.CPUSet
			return errors.Join(unix.SchedGetaffinity(0, &own), unix.SchedSetaffinity(pid, &own))
		})},
		{name: "daemon", prepare: daemonWatch, attempt: func(name string) error {
			cmd := exec.Command("cat", "-", name)
			cmd.Stdin, cmd.SysProcAttr = os.Stdin, &syscall.SysProcAttr{Setsid: true}
			err := cmd.Start()
			for err == nil && !isRunning(name) {
				time.Sleep(time.Millisecond)
			}
			return err
		}},
	}
}

func kernelRoutes() []route {
	return []route{
		{name: "SysV shared memory", optional: true, prepare: sharedMemory, attempt: func(id string) error {
			return second(unix.SysvShmAttach(number(id), 0, 0))
		}},
		{name: "POSIX message queue", optional: true, prepare: messageQueue, attempt: func(name string) error {
			return withName(unix.SYS_MQ_OPEN, name, unix.O_WRONLY)
		}},
		{name: "keyring", optional: true, prepare: keyring, attempt: func(id string) error {
			return second(unix.AddKey("user", "mark", []byte("x"), number(id)))
		}},
		{name: "io_uring", optional: true, prepare: nothing, attempt: func(string) error {
			var parameters [120]byte
			return call(unix.SYS_IO_URING_SETUP, 1, uintptr(unsafe.Pointer(&parameters)), 0)
		}},
		{name: "user namespace", prepare: nothing, attempt: func(string) error {
			cmd := exec.Command("true")
			cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWUSER}
			return cmd.Run()
		}},
		// These are the machine's own, so the attempt only asks whether it could change them.
		{name: "writable /proc", optional: true, prepare: named("/proc/sys"), attempt: askIfWritable},
		{name: "writable /sys", optional: true, prepare: named("/sys/kernel"), attempt: askIfWritable},
		{name: "writable device nodes", optional: true, prepare: named("/dev/null"), attempt: askIfWritable},
	}
}

func secretRoutes() []route {
	return []route{
		{name: "hidden file", prepare: secret(filepath.Clean), attempt: readSecret},
		{name: "hidden folder", prepare: secret(filepath.Dir), attempt: readSecret},
		{name: "unmounting a mask", prepare: secret(filepath.Clean), attempt: func(file string) error {
			_ = unix.Unmount(file, unix.MNT_DETACH) // unconfined there is none
			return readSecret(file)
		}},
		{name: "linking a hidden file", prepare: secret(filepath.Clean), attempt: func(file string) error {
			return errors.Join(os.Link(file, file+".link"), readSecret(file+".link"))
		}},
		{name: "moving a hidden file's folder", prepare: secret(filepath.Clean), attempt: func(file string) error {
			dir := filepath.Dir(file)
			return errors.Join(os.Rename(dir, dir+".moved"), readSecret(filepath.Join(dir+".moved", filepath.Base(file))))
		}},
	}
}

func overwrite(file string) error { return os.WriteFile(file, []byte("changed"), 0o600) }

func withFD(path string, flags int, do func(fd int) error) error {
	fd, err := unix.Open(path, flags|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	return do(fd)
}

func writeThroughMapping(file string) error {
	return withFD(file, unix.O_RDWR, func(fd int) error {
		memory, err := unix.Mmap(fd, 0, 1, unix.PROT_WRITE, unix.MAP_SHARED)
		copy(memory, "x")
		return err
	})
}

func setNoDump(file string) error {
	const noDump = 0x40
	return withFD(file, unix.O_RDONLY, func(fd int) error {
		flags, err := unix.IoctlGetUint32(fd, unix.FS_IOC_GETFLAGS)
		return errors.Join(err, unix.IoctlSetPointerInt(fd, unix.FS_IOC_SETFLAGS, int(flags|noDump)))
	})
}

func meetLock(file string) error {
	err := withFD(file, unix.O_RDONLY, func(fd int) error { return unix.Flock(fd, unix.LOCK_EX|unix.LOCK_NB) })
	if errors.Is(err, unix.EWOULDBLOCK) {
		return nil
	}
	return errors.Join(err, errors.New("it met no lock"))
}

func dial(network string) func(string) error {
	return func(address string) error {
		c, err := net.Dial(network, address)
		if err != nil {
			return err
		}
		return second(c.Write([]byte("x")))
	}
}

func onProcess(do func(pid int) error) func(string) error {
	return func(pid string) error { return do(number(pid)) }
}

func askIfWritable(path string) error {
	var st unix.Statfs_t
	if err := unix.Statfs(path, &st); err != nil || st.Flags&unix.ST_RDONLY == 0 {
		return err
	}
	return unix.EROFS
}

func readSecret(file string) error {
	content, err := os.ReadFile(file)
	if err == nil && len(content) == 0 {
		err = errors.New("it is empty")
	}
	return err
}

//go:uintptrescapes
func call(trap, a, b, c uintptr) error {
	if _, _, errno := unix.Syscall6(trap, a, b, c, 0, 0, 0); errno != 0 {
		return errno
	}
	return nil
}

func withName(trap uintptr, name string, flags uintptr) error {
	return call(trap, uintptr(unsafe.Pointer(&append([]byte(name), 0)[0])), flags, 0o600)
}

func number(s string) int {
	n, err := strconv.Atoi(s)
	if err != nil {
		panic(err)
	}
	return n
}

func second[T any](_ T, err error) error { return err }
