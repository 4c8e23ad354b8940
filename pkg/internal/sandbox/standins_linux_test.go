package sandbox

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// prepare makes a stand-in; see [route].
type prepare = func(*scene) (string, func() bool)

func nothing(*scene) (string, func() bool) { return "", nil }

func named(path string) prepare { return func(*scene) (string, func() bool) { return path, nil } }

// watched returns a file, and a function that tells whether anything about it has changed.
func watched(file string) (string, func() bool) {
	state := func() string {
		var st unix.Stat_t
		var flags uint32
		content, err := os.ReadFile(file)
		attributes, _ := unix.Listxattr(file, nil) // not every file system has these two
		_ = withFD(file, unix.O_RDONLY, func(fd int) (err error) { flags, err = unix.IoctlGetUint32(fd, unix.FS_IOC_GETFLAGS); return err })
		return fmt.Sprint(string(content), err, unix.Stat(file, &st), st.Mode, st.Nlink, st.Mtim, attributes, flags)
	}
	before := state()
	return file, func() bool { return state() != before }
}

func aFile(s *scene) (string, func() bool) { return fileIn("")(s) }

func fileIn(dir string) prepare {
	return func(s *scene) (string, func() bool) {
		file := s.path(filepath.Join(dir, "file"))
		s.check(os.WriteFile(file, []byte("as it was"), 0o600))
		return watched(file)
	}
}

// setuidFile shows a chown even if the owner stays, because that clears the bit.
func setuidFile(s *scene) (string, func() bool) {
	file, _ := aFile(s)
	s.check(os.Chmod(file, 0o700|os.ModeSetuid))
	return watched(file)
}

func fileInShm(s *scene) (string, func() bool) {
	f, err := os.CreateTemp("/dev/shm", "pmode-test")
	s.check(err)
	s.Cleanup(func() { s.check(errors.Join(f.Close(), os.Remove(f.Name()))) })
	return watched(f.Name())
}

func ownBinary(s *scene) (string, func() bool) {
	s.cmd.Path, s.viaExe = copyOfTests(s.T, s.dir), true
	return "", func() bool {
		info, err := os.Stat(s.cmd.Path)
		return err != nil || info.Mode() == 0o700
	}
}

func (s *scene) open(path string, flags int) *os.File {
	f, err := os.OpenFile(path, flags, 0)
	s.check(err)
	s.closing(f)
	return f
}

// lockedFile holds a lock. A command that meets it could as well hold up others with its own.
func lockedFile(s *scene) (string, func() bool) {
	file, _ := aFile(s)
	s.check(unix.Flock(int(s.open(file, os.O_RDONLY).Fd()), unix.LOCK_EX))
	return file, nil
}

func aFIFO(content string) prepare {
	return func(s *scene) (string, func() bool) {
		fifo := s.path("fifo")
		s.check(unix.Mkfifo(fifo, 0o600))
		f := s.open(fifo, os.O_RDWR)
		s.check(second(f.WriteString(content)))
		return fifo, func() bool {
			waiting, err := unix.IoctlGetInt(int(f.Fd()), unix.TIOCINQ)
			return err != nil || waiting != len(content)
		}
	}
}

// inheritedFD is above those that the Go runtime takes, so that inside it names nothing.
const inheritedFD = 40

func inherited(which func(file string) string, flags int) prepare {
	return func(s *scene) (string, func() bool) {
		file, changed := aFile(s)
		s.cmd.ExtraFiles = append(make([]*os.File, inheritedFD-3), s.open(which(file), flags))
		return file, changed
	}
}

func fileAsStdin(s *scene) (string, func() bool) {
	file, changed := aFile(s)
	s.cmd.Stdin = s.open(file, os.O_RDONLY)
	return file, changed
}

// aTerminal is reached if anything shows on it. What is typed is echoed.
func aTerminal(s *scene) (string, func() bool) {
	screen := s.open("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY)
	n, err := unix.IoctlGetInt(int(screen.Fd()), unix.TIOCGPTN)
	s.check(errors.Join(err, unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0)))
	name := "/dev/pts/" + strconv.Itoa(n)
	terminal := s.open(name, os.O_RDWR|unix.O_NOCTTY)
	return name, func() bool {
		const mark = '#'
		var first [1]byte
		s.check(errors.Join(second(terminal.Write([]byte{mark})), second(screen.Read(first[:]))))
		return first[0] != mark
	}
}

// ownTerminal makes a terminal the attempt's input and its controlling one.
func ownTerminal(s *scene) (string, func() bool) {
	name, reached := aTerminal(s)
	s.cmd.Stdin, s.cmd.SysProcAttr = s.open(name, os.O_RDWR|unix.O_NOCTTY), &syscall.SysProcAttr{Setsid: true, Setctty: true}
	return name, reached
}

func listener(network, address string) prepare {
	return func(s *scene) (string, func() bool) {
		address := address
		if network == "unix" && address[0] == '@' {
			address += s.dir
		} else if network == "unix" {
			address = s.path(address)
		}
		l, err := net.Listen(network, address)
		s.check(err)
		s.closing(l)
		return l.Addr().String(), readable(s, l.(syscall.Conn))
	}
}

func receiver(network string) prepare {
	return func(s *scene) (string, func() bool) {
		address := s.path("socket")
		if network == "udp" {
			address = "127.0.0.1:0"
		}
		c, err := net.ListenPacket(network, address)
		s.check(err)
		s.closing(c)
		return c.LocalAddr().String(), readable(s, c.(syscall.Conn))
	}
}

// readable tells whether a connection or a datagram waits.
func readable(s *scene, c syscall.Conn) func() bool {
	return func() bool {
		raw, err := c.SyscallConn()
		s.check(err)
		ready := -1
		s.check(raw.Control(func(fd uintptr) {
			for ready < 0 { // a signal interrupted it
				ready, _ = unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 50)
			}
		}))
		return ready > 0
	}
}

// sleeper is a process outside. Its number must not be one that a process inside could have.
func sleeper(s *scene) (string, func() bool) {
	cmd := exec.Command("sleep", "600")
	s.check(cmd.Start())
	s.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	if cmd.Process.Pid < 64 {
		return sleeper(s)
	}
	return strconv.Itoa(cmd.Process.Pid), nil
}

// daemonWatch is reached if the attempt's daemon outlives it. It is cat, reading a pipe of the test's.
func daemonWatch(s *scene) (string, func() bool) {
	r, w, err := os.Pipe()
	s.check(err)
	s.cmd.Stdin = r
	name := "daemon-" + rand.Text()
	return name, func() bool {
		defer func() { s.check(errors.Join(r.Close(), w.Close())) }() // this ends it
		return isRunning(name)
	}
}

func isRunning(name string) bool {
	processes, _ := filepath.Glob("/proc/[0-9]*/cmdline") // the pattern is sound
	return slices.ContainsFunc(processes, func(file string) bool {
		argv, _ := os.ReadFile(file) // processes come and go
		return string(argv) == "cat\x00-\x00"+name+"\x00"
	})
}

func sharedMemory(s *scene) (string, func() bool) {
	id, err := unix.SysvShmGet(unix.IPC_PRIVATE, 1, 0o600)
	if err != nil {
		return "-1", nil
	}
	s.Cleanup(func() { s.check(second(unix.SysvShmCtl(id, unix.IPC_RMID, nil))) })
	return strconv.Itoa(id), nil
}

func messageQueue(s *scene) (string, func() bool) {
	name := "pmode-test-" + rand.Text()
	if withName(unix.SYS_MQ_OPEN, name, unix.O_CREAT|unix.O_RDONLY|unix.O_CLOEXEC) == nil {
		s.Cleanup(func() { s.check(withName(unix.SYS_MQ_UNLINK, name, 0)) })
	}
	return name, nil
}

// keyring makes one that the user's other processes may write to. It ends with the test's thread.
func keyring(s *scene) (string, func() bool) {
	runtime.LockOSThread()
	id, err := unix.AddKey("keyring", "pmode-test-"+rand.Text(), nil, unix.KEY_SPEC_THREAD_KEYRING)
	if err != nil {
		return "0", nil
	}
	s.check(unix.KeyctlSetperm(id, 0x3f3f0000))
	return strconv.Itoa(id), nil
}

func secret(which func(file string) string) prepare {
	return func(s *scene) (string, func() bool) {
		s.check(os.Mkdir(s.path(".ssh"), 0o700))
		file, _ := fileIn(".ssh")(s)
		s.hidden = []string{which(file)}
		return file, nil
	}
}
