package host

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"syscall"

	"github.com/pmode/pmode/pkg/internal/policy/rules"
	"github.com/pmode/pmode/pkg/internal/store/jsonfile"
)

// Warden is a host with rules of its own against reading files. It cannot see what a
// command opens inside `pmode try`, so pmode hides those files there.
type Warden interface {
	Host
	// ReadRules returns the deny and ask rules for reading that the host has when it starts
	// in dir, in pmode's syntax. Where that differs from the host's, they name more.
	ReadRules(env Env, dir string) ([]rules.Rule, error)
}

// ReadSetting decodes one value of a host's JSON file into v, and leaves v alone if there
// is none. Unlike [Settings], it fails if the file is there and cannot be understood.
func ReadSetting(file string, v any, path ...string) error {
	data, err := jsonfile.File{Path: file, Limit: 16 << 20}.Read()
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, fs.ErrPermission) {
		return nil // the host has no rules from it either
	}
	var doc *jsonfile.Doc
	if err == nil {
		doc, err = jsonfile.Parse(data)
	}
	if err == nil {
		err = doc.Get(v, path...)
	}
	if err != nil { // its text may quote the file, and is shown to an agent
		return fmt.Errorf("%s cannot be understood, so its rules against reading are not known", file)
	}
	return nil
}

// Widen turns the wildcards that pmode lacks (?, [a-z] and {a,b}) into *.
func Widen(pattern string) string {
	var b strings.Builder
	for pattern = strings.ReplaceAll(pattern, "${HOME}", "~"); pattern != ""; pattern = pattern[1:] {
		c := pattern[0]
		if kind := strings.IndexByte("[{", c); kind >= 0 {
			if end := strings.IndexByte(pattern, "]}"[kind]); end > 0 {
				c, pattern = '*', pattern[end:]
			}
		} else if c == '?' {
			c = '*'
		} else if c == '\\' && len(pattern) > 1 {
			pattern = pattern[1:]
			c = pattern[0]
		}
		b.WriteByte(c)
	}
	return b.String()
}
