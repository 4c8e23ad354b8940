package harddeny

import (
	"path"
	"slices"
	"strings"

	"github.com/pmode/pmode/pkg/internal/bash/effect"
	"github.com/pmode/pmode/pkg/internal/bash/shell"
)

// skipsTLS returns the flag, setting or variable with which c turns certificate checks off.
func skipsTLS(name string, c shell.Command) string {
	for _, a := range assignments(c) {
		if isInsecureVariable(strings.ToUpper(a.Name), a.Value.String()) {
			return a.Name
		}
	}
	words := c.Args()
	if strings.HasPrefix(name, "python") && len(words) > 1 && words[0].Is("-m") {
		name, words = words[1].Text, words[2:]
	}
	switch strings.TrimRight(name, "0123456789.") {
	case "curl":
		return firstFlag(effect.ArgsOf(c), "-k --insecure --proxy-insecure --doh-insecure")
	case "wget":
		args := effect.ArgsOf(c)
		if flag := firstFlag(args, "--no-check-certificate"); flag != "" {
			return flag
		}
		return insecureSetting(args.Values("-e --execute"))
	case "kubectl", "oc", "helm":
		return firstFlag(effect.ArgsOf(c), "--insecure-skip-tls-verify --kube-insecure-skip-tls-verify")
	case "echo", "printf", "cat":
		return writesInsecureSetting(c)
	case "git":
		return gitSkipsTLS(words)
	case "npm", "npx", "pnpm", "yarn", "bun", "pip", "pipx", "uv", "conda", "mamba":
		return packagerSkipsTLS(words)
	}
	return ""
}

func isInsecureVariable(name, value string) bool {
	switch name {
	case "NODE_TLS_REJECT_UNAUTHORIZED", "PYTHONHTTPSVERIFY", "NPM_CONFIG_STRICT_SSL", "YARN_ENABLE_STRICT_SSL", "CONDA_SSL_VERIFY":
		return isOff(value)
	case "GIT_SSL_NO_VERIFY", "PIP_TRUSTED_HOST", "UV_INSECURE_HOST":
		return value != "" && !isOff(value)
	case "CURL_CA_BUNDLE": // Python's requests long took an empty one for verify=False
		return value == ""
	}
	return false
}

func isOff(value string) bool { return shell.HasWord("0 false no off", strings.ToLower(value)) }

func firstFlag(args effect.Args, flags string) string {
	if i := slices.IndexFunc(args.Flags, func(f shell.Arg) bool { return shell.HasWord(flags, f.Name) }); i >= 0 {
		return args.Flags[i].Name
	}
	return ""
}

func gitSkipsTLS(words []shell.Word) string {
	global, subcommand, rest := effect.Git(words)
	settings := global.Values("-c")
	switch args := effect.Scan(rest, "-c= -f= --config= --file= --type="); subcommand {
	case "clone":
		settings = append(settings, args.Values("-c --config")...)
	case "config":
		if !args.Has("--get --get-all --get-regexp --unset --unset-all") {
			settings = append(settings, args.Operands...)
		}
	}
	return insecureSetting(settings)
}

func packagerSkipsTLS(words []shell.Word) string {
	// What follows -- belongs to a script.
	if i := slices.IndexFunc(words, func(w shell.Word) bool { return w.Is("--") }); i >= 0 {
		words = words[:i]
	}
	args := effect.Scan(words, "--strict-ssl=")
	if flag := firstFlag(args, "--no-strict-ssl --trusted-host --allow-insecure-host --insecure"); flag != "" {
		return flag
	}
	if slices.ContainsFunc(args.Values("--strict-ssl"), func(w shell.Word) bool { return isOff(w.Text) }) {
		return "--strict-ssl"
	}
	if shell.HasWord("config c set", args.Operand(0)) {
		return insecureSetting(args.Operands)
	}
	return ""
}

// writesInsecureSetting returns such a setting if c prints it into a tool's configuration file.
func writesInsecureSetting(c shell.Command) string {
	if !slices.ContainsFunc(c.Redirects, func(r shell.Redirect) bool {
		return r.Writes() && shell.HasWord(".curlrc .wgetrc .gitconfig .npmrc .yarnrc pip.conf", path.Base(r.Target.String()))
	}) {
		return ""
	}
	texts := slices.Clip(c.Args())
	for _, r := range c.Redirects {
		if r.Op == shell.Here && c.Span.Start <= r.Span.Start && r.Span.End <= c.Span.End {
			texts = append(texts, r.Target)
		}
	}
	for _, w := range texts {
		for line := range strings.Lines(strings.ReplaceAll(w.String(), `\n`, "\n")) {
			if line = strings.TrimSpace(line); shell.HasWord("-k insecure --insecure", line) {
				return line
			}
			if key := insecureSetting([]shell.Word{shell.Literal(line)}); key != "" {
				return key
			}
		}
	}
	return ""
}

// insecureSetting returns the key that words, as key=value or as key and value,
// set so that certificates are not checked.
func insecureSetting(words []shell.Word) string {
	for i, w := range words {
		key, value, joined := strings.Cut(w.String(), "=")
		if !joined && i+1 < len(words) {
			value = words[i+1].String()
		}
		key, value = strings.TrimSpace(key), strings.TrimSpace(value)
		name := strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(key[strings.LastIndexByte(key, '.')+1:]))
		switch {
		case shell.HasWord("sslverify strictssl enablestrictssl checkcertificate cafile", name) && (isOff(value) || value == "null"),
			name == "trustedhost" && value != "":
			return key
		}
	}
	return ""
}
