package checkpoint

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func newStore(t testing.TB) *Store {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	s := &Store{Dir: dir + "/store", Root: dir + "/project", Home: dir + "/home", ConfigHome: dir + "/home/.config", MaxSize: 1 << 30, MaxFile: 1 << 20}
	must(t, os.Mkdir(s.Dir, 0o700))
	must(t, os.Mkdir(s.Root, 0o700))
	return s
}

func must(t testing.TB, err error) {
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
}

func write(t testing.TB, s *Store, name, content string) {
	path := filepath.Join(s.Root, name)
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(content), 0o644))
}

func git(t testing.TB, s *Store, args ...string) string {
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = s.Root, []string{"HOME=" + s.Home, "GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Helper()
		t.Fatalf("git %v: %v: %s", args, err, out)
	}
	return string(out)
}

// held returns the files that a scan holds.
func held(t testing.TB, s *Store) (names []string) {
	scan, err := s.Scan(t.Context(), nil)
	must(t, err)
	for path, e := range scan.index.entries {
		if e.Kind == File && e.Held() {
			names = append(names, string(path))
		}
	}
	slices.Sort(names)
	return names
}

// A folder is left out only if git ignores it, or `git clean` would delete what no checkpoint holds.
func TestIgnoresFoldersAsGitDoes(t *testing.T) {
	s := newStore(t)
	git(t, s, "init", "-q")
	names := []string{"a", "ab", "b.c", "#d", "e "}
	var files []string
	for _, x := range names {
		for _, y := range names {
			files = append(files, x+"/"+y+"/file", x+"/"+y+"/a/file")
		}
	}
	for _, name := range files {
		write(t, s, name, "")
	}
	parts := []string{"a", "ab", "a*", "*.c", "?", "**", "*", "[a-b]", "[!a]*", `\#d`, "#d", `e\ `, "e ", ""}
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	for range 150 {
		rules := map[string]string{}
		for _, file := range []string{".gitignore", "a/.gitignore", ".git/info/exclude", "../home/.config/git/ignore"} {
			rules[file] = pick("", "", "\ufeff")
			for range random.IntN(4) {
				rules[file] += pick("", "", "!") + pick("", "/", pick(parts...)+"/") + pick(parts...) + pick("", "/", "/"+pick(parts...)) + pick("\n", "\r\n")
			}
			// Git is not to ignore the files themselves, which a scan holds even then.
			write(t, s, file, rules[file]+"!file\n")
		}
		isRules := func(name string) bool { return !strings.HasSuffix(name, "file") }
		want := slices.DeleteFunc(strings.Split(git(t, s, "ls-files", "-z", "--others", "--exclude-standard"), "\x00"), isRules)
		if diff := cmp.Diff(strings.Join(want, "\n"), strings.Join(slices.DeleteFunc(held(t, s), isRules), "\n")); diff != "" {
			t.Fatalf("with %q (-git +pmode):\n%s", rules, diff)
		}
	}
}

func TestHoldsTrackedFilesInIgnoredFolders(t *testing.T) {
	for _, format := range []string{"--index-version=2", "--index-version=4", "--skip-worktree a", "--split-index", "sha256"} {
		t.Run(format, func(t *testing.T) {
			s := newStore(t)
			long := "dist/" + strings.Repeat("x", 200) + "/kept"
			for _, name := range []string{"a", "dist/kept", "dist/left", long, "z/dist/kept"} {
				write(t, s, name, "")
			}
			write(t, s, ".gitignore", "dist\n")
			if format == "sha256" {
				git(t, s, "init", "-q", "--object-format=sha256")
				format = "--refresh"
			}
			git(t, s, "init", "-q")
			git(t, s, "add", "-f", "a", "dist/kept", long, "z")
			git(t, s, append([]string{"update-index"}, strings.Fields(format)...)...)
			if diff := cmp.Diff([]string{".gitignore", "a", "dist/kept", long, "z/dist/kept"}, held(t, s)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestANestedRepositoryHasItsOwnRules(t *testing.T) {
	s := newStore(t)
	write(t, s, ".gitignore", "lib/\n")
	write(t, s, "sub/.git/info/exclude", "tmp/\n")
	for _, name := range []string{"lib/a", "sub/lib/a", "sub/tmp/a", "tmp/a"} {
		write(t, s, name, "")
	}
	if diff := cmp.Diff([]string{".gitignore", "sub/lib/a", "tmp/a"}, held(t, s)); diff != "" {
		t.Error(diff)
	}
}
