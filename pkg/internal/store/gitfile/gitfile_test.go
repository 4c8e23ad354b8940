package gitfile

import (
	"crypto/sha1"
	"os"
	"os/exec"
	"testing"
)

// The checkpoint package compares what a scan holds with git's own answers.

func FuzzIgnores(f *testing.F) {
	f.Add("/a/**/b*\n!c/\n[!x\\", "a/x/b")
	f.Fuzz(func(t *testing.T, rules, name string) {
		// The last rule that matches decides.
		for last, want := range map[string]bool{"\n*": true, "\n!*": false} {
			if got := (&Ignores{base: "/", rules: parseIgnores(rules + last)}).Match("/"+name, true); got != want {
				t.Errorf("with %q last, got %v", last, got)
			}
		}
		(&Ignores{base: "/", rules: parseIgnores(rules)}).Match("/"+name, true)
	})
}

func FuzzIndex(f *testing.F) {
	const blob = "100644,e69de29bb2d1d6434b8b29ae775ad8c2e48c5391,"
	for _, version := range []string{"2", "4"} {
		cmd := exec.Command("sh", "-c", "git init -q && git update-index --add --index-version "+version+
			" --cacheinfo "+blob+"a/b --cacheinfo "+blob+"a/c && cat .git/index")
		cmd.Dir, cmd.Env = f.TempDir(), []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
		data, err := cmd.Output()
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for name := range indexNames(data, sha1.Size) {
			if len(name) > len(data) {
				t.Fatalf("a name of %d bytes from %d", len(name), len(data))
			}
		}
	})
}
