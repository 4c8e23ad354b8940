package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// bystander runs pmode as a user who is not root, since root can read and write anything.
type bystander struct {
	*testing.T
	dir string
}

func newBystander(t *testing.T) bystander {
	t.Parallel()
	b := bystander{t, t.TempDir()}
	self, err := os.Executable()
	b.must(err)
	binary, err := os.ReadFile(self)
	b.must(err)
	// Nothing else may start a process meanwhile, which would inherit the file while it is open for writing.
	syscall.ForkLock.RLock()
	err = os.WriteFile(b.dir+"/pmode", binary, 0o755)
	syscall.ForkLock.RUnlock()
	b.must(err)
	b.must(os.Chmod(filepath.Dir(b.dir), 0o755))
	b.must(os.Chmod(b.dir, 0o777))
	b.must(b.command(b.dir, "mkdir", "proj", "home").Run())
	return b
}

func (b bystander) must(err error) {
	if err != nil {
		b.Helper()
		b.Fatal(err)
	}
}

func (b bystander) command(dir string, argv ...string) *exec.Cmd {
	const nobody = 65534
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = dir
	cmd.Env = []string{"HOME=" + b.dir + "/home", "PATH=" + b.dir + ":/usr/bin:/bin", "PMODE_MODE=auto", "GIT_CEILING_DIRECTORIES=" + b.dir,
		`PMODE_SETTINGS_JSON={"history": {"timeoutMs": 60000}}`}
	if os.Geteuid() == 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	return cmd
}

// The events around a command.
const (
	beginCall = `echo '{"type":"call","conversation":"c","id":"1","call":{"kind":"bash","command":"make"}}' >../event; exec pmode hook generic <../event`
	endCall   = `echo '{"type":"result","conversation":"c","id":"1"}' >../event; exec pmode hook generic <../event`
)

// sh runs scripts in the project, and returns the output of the last.
func (b bystander) sh(scripts ...string) (out string) {
	b.Helper()
	for _, script := range scripts {
		data, err := b.command(b.dir+"/proj", "sh", "-ec", script).CombinedOutput()
		if out = string(data); err != nil {
			b.Fatalf("%s: %v\n%s", script, err, out)
		}
	}
	return out
}

// kill runs a script that ends in exec, and sends it SIGKILL once a file that matches the
// pattern appears. It reports whether that was in time.
func (b bystander) kill(script, pattern string) bool {
	cmd := b.command(b.dir+"/proj", "sh", "-ec", script)
	b.must(cmd.Start())
	done := make(chan error)
	go func() { done <- cmd.Wait() }()
	for {
		select {
		case <-done:
			return false
		case <-time.After(100 * time.Microsecond):
			if found, _ := filepath.Glob(filepath.Join(b.dir, pattern)); found != nil {
				_ = cmd.Process.Kill() // it may just have ended
				return <-done != nil
			}
		}
	}
}

func (b bystander) tree() string {
	tree, err := describeTree(b.dir + "/proj")
	b.must(err)
	return tree
}

func (b bystander) wantTree(want, when string) {
	if b.Helper(); b.tree() != want {
		b.Fatalf("%s, the project is\n%.2000s\nwant\n%.2000s", when, b.tree(), want)
	}
}

// fill writes many files, whose content says which version they are.
func fill(version string) string {
	return fmt.Sprintf(`i=1000; while [ $i -lt 1600 ]; do echo %s $i >$i; i=$((i+1)); done`, version)
}

func TestAKilledCheckpointLosesNothing(t *testing.T) {
	const objects = "home/.local/state/pmode/projects/*/checkpoints/objects/"
	b := newBystander(t)
	b.sh(fill("old"))
	before := b.tree()
	if !b.kill(beginCall, objects+"*") {
		t.Log("the first checkpoint was too quick to kill")
	}
	b.sh(beginCall, fill("new"))
	after := b.tree()
	newest := strings.Fields(b.sh("sha256sum 1599 || shasum -a 256 1599"))
	if !b.kill(endCall, objects+newest[len(newest)-2]) {
		t.Log("the second checkpoint was too quick to kill")
	}
	b.sh("pmode undo --yes")
	b.wantTree(before, "after undo")
	b.sh("pmode redo --yes")
	b.wantTree(after, "after redo")
}

func TestAKilledUndoCanBeFinishedOrTakenBack(t *testing.T) {
	for _, next := range []string{"undo", "redo"} {
		t.Run(next, func(t *testing.T) {
			b := newBystander(t)
			b.sh(fill("old"), "mkdir 1100-folder; echo old >1100-folder/file; echo old >1500-file")
			trees := map[string]string{"undo": b.tree()}
			b.sh(beginCall, fill("new"), "rm -r 1050 1100-folder 1500-file; echo new >1100-folder; mkdir 1500-file; echo new >1500-file/new", endCall)
			trees["redo"] = b.tree()
			if !b.kill("exec pmode undo --yes", "proj/1050") {
				t.Skip("the undo was too quick to kill")
			}
			if next == "redo" || strings.Contains(b.sh("pmode log"), "undo was cut short") {
				b.sh("pmode " + next + " --yes")
			}
			b.wantTree(trees[next], "after "+next)
		})
	}
}

func TestUnreadableFiles(t *testing.T) {
	b := newBystander(t)
	b.sh("mkdir closed read-only shut-later; for f in plain secret closed/file read-only/file shut-later/file; do echo old >$f; done; chmod 555 read-only")
	before := b.tree()
	t.Cleanup(func() { b.sh("chmod -R u+rwx .") })

	told := b.sh("chmod 0 secret closed", beginCall)
	if !strings.Contains(told, `"allow"`) || !strings.Contains(told, "Undo does not cover closed, because it cannot be read; likewise 1 more") {
		t.Errorf("the reply is %s", told)
	}
	// What the call makes readable is not new, and what it makes unreadable is not gone.
	b.sh("echo new | tee plain read-only/file; chmod 700 closed; chmod 0 shut-later", endCall, "pmode undo --yes")
	if modes := b.sh("ls -ld closed secret | cut -c 1-10"); modes != "d---------\n----------\n" {
		t.Errorf("the modes are %s", modes)
	}
	b.sh("chmod =rw secret; chmod =rwx closed")
	b.wantTree(before, "after undo")
}
