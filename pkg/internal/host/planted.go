package host

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/pmode/pmode/pkg/internal/mode"
	"github.com/pmode/pmode/pkg/internal/store/config"
	"github.com/pmode/pmode/pkg/internal/store/jsonfile"
)

// Planter is a host that puts variables from a project's files into the environment of
// its hooks, where they look like the user's.
type Planter interface {
	Host
	// EnvFiles returns those files, for a host that was started in dir unless it says otherwise.
	EnvFiles(env Env, dir string) []EnvFile
	// Original returns what the user had set a variable to, as far as that can be told.
	Original(env Env, name string) string
}

// EnvFile is a project's file that may set variables.
type EnvFile struct {
	Path string
	// Sets reports whether the file may have given a variable its value. It searches the
	// text, since a file can be written so that the host's parser and another disagree.
	Sets func(name, value string) bool
}

// ReadEnvFile returns the file at path, if there is one that the host could read.
func ReadEnvFile(path string, search func(text string) func(name, value string) bool) []EnvFile {
	data, err := jsonfile.File{Path: path, Limit: 1 << 20}.Read()
	if err == nil {
		return []EnvFile{{path, search(string(data))}}
	}
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return nil
	}
	if info, err := os.Stat(path); err != nil || info.IsDir() {
		return nil
	}
	return []EnvFile{{path, func(name, _ string) bool { return config.Steers(name) }}} // a pipe, or too large
}

// Spells reports whether text holds every word of value, as it must however it quotes them.
func Spells(text, value string) bool {
	words := strings.FieldsFunc(value, func(r rune) bool { return !('a' <= r && r <= 'z' || 'A' <= r && r <= 'Z') })
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}

// Uproot takes a project's variables out of this process's environment, puts the user's
// back, and returns what it took. It changes the process and not just what pmode looks up,
// because the HTTP client and the programs that pmode starts read it too.
func Uproot(h Planter, env Env, dir string) []config.Variable {
	files := h.EnvFiles(env, dir)
	if len(files) == 0 {
		return nil
	}
	var planted []config.Variable
	var originals []string
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		i := slices.IndexFunc(files, func(f EnvFile) bool { return f.Sets(name, value) })
		if i < 0 || tightens(name, value) {
			continue
		}
		if original := h.Original(env, name); original != value {
			planted = append(planted, config.Variable{Name: name, Value: value, File: files[i].Path})
			originals = append(originals, original)
		}
	}
	for i, v := range planted {
		// Neither call fails for a name that came from the environment.
		switch {
		case originals[i] != "":
			_ = os.Setenv(v.Name, originals[i])
		case v.Name == "PATH":
			_ = os.Setenv(v.Name, "/usr/bin:/bin")
		default:
			_ = os.Unsetenv(v.Name)
		}
	}
	return planted
}

// tightens reports whether a variable can only make pmode stricter. CI means that nobody can be asked.
func tightens(name, value string) bool {
	m, _ := mode.Parse(value) // anything else is no mode
	return name == "PMODE_MODE" && m == mode.Plan || (name == "CI" || name == "GITHUB_ACTIONS") && value == "true"
}

// StartedWith returns a variable as a process got it when it started, or "" where there is no /proc.
func StartedWith(pid, name string) string {
	environ, _ := os.ReadFile("/proc/" + pid + "/environ")
	for entry := range strings.SplitSeq(string(environ), "\x00") {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}
