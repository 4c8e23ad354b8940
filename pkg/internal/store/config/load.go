package config

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/pmode/pmode/pkg/internal/store/jsonfile"
)

const maxSize = 1 << 20

// Loader finds the configuration of one user in one project.
type Loader struct {
	Home     string // the user's home directory
	Root     string // the project's directory
	StateDir string // pmode's state directory, where trust is kept
	// CommonDir is the git directory that the repository's work trees share, and
	// with it their trust. If it is empty, trust is for Root alone.
	CommonDir string
	Getenv    func(string) string
}

// standing says whether a source may loosen the policy.
type standing int

const (
	mayLoosen standing = iota
	needsTrust
	neverLoosens
)

// source is a file or an environment variable.
type source struct {
	name     string
	inline   bool // name is a variable's
	pi       bool // it is pi-automode's
	standing standing
	yieldsTo string // a file that is read instead, if both exist
}

// sources lists where configuration comes from, weakest first.
func (l Loader) sources() []source {
	pi := cmp.Or(l.Getenv("PI_CODING_AGENT_DIR"), "~/.pi/agent")
	if pi == "~" || strings.HasPrefix(pi, "~/") {
		pi = l.Home + pi[1:]
	}
	piGlobal := filepath.Join(pi, "extensions", "pi-automode", "config.json")
	return []source{
		{name: filepath.Join(pi, "automode.json"), yieldsTo: piGlobal, pi: true},
		{name: piGlobal, pi: true},
		{name: l.Path(User)},
		{name: filepath.Join(l.Root, ".pi", "automode.json"), standing: neverLoosens, pi: true},
		{name: l.Path(Project), standing: needsTrust},
		{name: filepath.Join(l.Root, ".pi", "automode.local.json"), standing: needsTrust, pi: true},
		{name: l.Path(Local), standing: needsTrust},
		{name: "PI_AUTOMODE_SETTINGS_JSON", inline: true, pi: true},
		{name: "PMODE_SETTINGS_JSON", inline: true},
	}
}

// Paths returns every file that Load would read, whether or not it exists.
func (l Loader) Paths() []string {
	var paths []string
	for _, s := range l.sources() {
		if !s.inline {
			paths = append(paths, s.name)
		}
	}
	return paths
}

// Load reads and merges all sources.
func (l Loader) Load() Config {
	c, _ := l.load()
	return c
}

func (l Loader) load() (c Config, untrusted []Untrusted) {
	for _, s := range l.sources() {
		raw, err := l.content(s)
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
			continue
		}
		r := reader{config: &c, source: s.name}
		if s.yieldsTo != "" && exists(s.yieldsTo) {
			r.report(Diagnostic{Message: "is ignored, because " + s.yieldsTo + " replaces it: move what you need there"})
			continue
		}
		if err != nil {
			r.report(Diagnostic{Message: "cannot be read: " + cmp.Or(errors.Unwrap(err), err).Error(), Breaks: true})
			continue
		}
		c.Files = append(c.Files, s.name)
		// A relative path (from PI_CODING_AGENT_DIR, say) could lie in any project.
		r.trusted = s.standing == mayLoosen && (s.inline || filepath.IsAbs(s.name)) ||
			s.standing == needsTrust && l.trusts(s.name, raw)
		r.read(raw)
		c.PiAutomode = c.PiAutomode || s.pi && r.trusted
		switch {
		case len(r.withheld) == 0:
		case s.standing == needsTrust:
			r.reportWithheld("is not trusted", "`pmode trust` shows and accepts them")
			untrusted = append(untrusted, Untrusted{Path: s.name, Loosens: r.withheld, content: raw})
		default:
			r.reportWithheld("can only tighten", "move them to .pmode/config.json or your own config")
		}
	}
	return c, untrusted
}

func (l Loader) content(s source) ([]byte, error) {
	if !s.inline {
		return jsonfile.File{Path: s.name, Limit: maxSize}.Read()
	}
	if value := l.Getenv(s.name); value != "" {
		return []byte(value), nil
	}
	return nil, fs.ErrNotExist
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
