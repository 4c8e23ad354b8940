package mask

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// personalPaths returns the patterns of histories, browser profiles and key rings. They hold
// secrets in passing, and no build needs them.
func personalPaths(getenv func(string) string) []string {
	var patterns []string
	for _, group := range []struct{ variable, dir, names string }{
		{"", "~", `.bash_history .zsh_history .zhistory .histfile .sh_history .ash_history .history .zsh_sessions
			.python_history .node_repl_history .irb_history .psql_history .mysql_history .sqlite_history .rediscli_history
			.mozilla .librewolf .thunderbird .pki .password-store
			snap/firefox snap/chromium snap/brave .var/app/org.mozilla.firefox .var/app/org.chromium.Chromium
			.var/app/com.google.Chrome .var/app/com.brave.Browser .var/app/com.microsoft.Edge`},
		{"ZDOTDIR", "~/.config/zsh", ".zsh_history .zhistory .histfile"},
		{"XDG_CONFIG_HOME", "~/.config", `nushell/history.txt nushell/history.sqlite3 mozilla google-chrome google-chrome-beta
			google-chrome-unstable chromium BraveSoftware microsoft-edge vivaldi opera`},
		{"XDG_DATA_HOME", "~/.local/share", "fish/fish_history atuin powershell/PSReadLine qutebrowser keyrings kwalletd"},
		{"XDG_STATE_HOME", "~/.local/state", "bash/history zsh/history"},
	} {
		for name := range strings.FieldsSeq(group.names) {
			patterns = append(patterns, group.dir+"/"+name)
			if moved := getenv(group.variable); filepath.IsAbs(moved) {
				patterns = append(patterns, moved+"/"+name)
			}
		}
	}
	if file := getenv("HISTFILE"); filepath.IsAbs(file) {
		patterns = append(patterns, file)
	}
	return patterns
}

// Environ returns the variables that are neither named like a credential nor hold one.
func Environ(variables []string) []string {
	password := regexp.MustCompile(`://[^/\s:]*:[^@\s]+@|https?://[^/\s@]+@|(?i:password|pwd|token)=|PRIVATE KEY`)
	return slices.DeleteFunc(slices.Clone(variables), func(variable string) bool {
		name, value, _ := strings.Cut(variable, "=")
		// The pattern is slow, and most values cannot match it.
		return namesCredential(strings.ToUpper(name)) || strings.ContainsAny(value, "@= ") && password.MatchString(value)
	})
}

func namesCredential(name string) bool {
	// Git's settings in variables often carry a token, and it stops if only some are left.
	if name == "GIT_CONFIG_COUNT" || name == "GIT_CONFIG_PARAMETERS" || strings.HasPrefix(name, "GIT_CONFIG_VALUE_") {
		return true
	}
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r < 'A' || r > 'Z' }) {
		switch word {
		case "AUTH", "AUTHORIZATION", "BEARER", "COOKIE", "CREDS", "DSN", "HEADERS", "JWT", "PASS", "PAT", "SESSION", "WEBHOOK":
			return true
		case "PWD":
			return name != "PWD"
		}
		for _, ending := range []string{"KEY", "TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "CREDENTIAL"} {
			if strings.HasSuffix(strings.TrimSuffix(word, "S"), ending) {
				return true
			}
		}
	}
	return false
}

// IsGenerated reports whether a folder is git's, or is filled by a package manager or a
// build. Has says whether the folder holds a file of some name.
func IsGenerated(name string, has func(string) bool) bool {
	return name == ".git" || name == "node_modules" || name == "__pycache__" || has("CACHEDIR.TAG") || has("pyvenv.cfg")
}
