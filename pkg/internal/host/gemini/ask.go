package gemini

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/pmode/pmode/pkg/internal/host"
	"github.com/pmode/pmode/pkg/internal/text"
)

// attended reports whether Gemini CLI has a user at its terminal. No payload says, so
// its process is looked up among the hook's ancestors. In doubt, and so wherever there
// is no /proc, nobody is there.
func attended(env host.Env) bool {
	if env.Getenv("CI") == "true" || env.Getenv("GITHUB_ACTIONS") == "true" {
		return false
	}
	pid := ownProcess()
	return isTerminal("/proc/"+pid+"/fd/0") && isTerminal("/proc/"+pid+"/fd/1") &&
		!slices.ContainsFunc(commandLine(pid), barsAsking)
}

// ownProcess returns the id of the process that started the hook or its shell, which is Gemini CLI.
func ownProcess() string {
	pid := strconv.Itoa(os.Getppid())
	if slices.Contains(commandLine(pid), "-c") {
		return parentOf(pid)
	}
	return pid
}

// parentOf returns "0", which is no process, if it cannot tell.
func parentOf(pid string) string {
	stat, _ := os.ReadFile("/proc/" + pid + "/stat") // pid (name) state ppid …
	if fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:])); len(fields) > 1 {
		return fields[1]
	}
	return "0"
}

func commandLine(pid string) []string {
	args, _ := os.ReadFile("/proc/" + pid + "/cmdline") // then its descriptors cannot be read either
	return strings.Split(string(args), "\x00")
}

func isTerminal(descriptor string) bool {
	device, _ := os.Readlink(descriptor)
	return strings.HasPrefix(device, "/dev/pts/") || strings.HasPrefix(device, "/dev/tty")
}

// barsAsking reports a flag that makes the run headless, or adds a policy that may deny.
func barsAsking(arg string) bool {
	name, _, _ := strings.Cut(arg, "=")
	return name == "--prompt" || name == "--policy" || name == "--admin-policy" ||
		strings.HasPrefix(name, "-") && !strings.HasPrefix(name, "--") && strings.Contains(name, "p")
}

// policyDenies reports whether Gemini CLI's own policy may deny some calls of a tool.
func policyDenies(env host.Env, project, tool string) bool {
	for _, file := range []string{settingsFile(configDir(env)), settingsFile(filepath.Join(project, ".gemini"))} {
		var excluded, policies, adminPolicies []string
		settings := host.ReadSettings(file)
		settings.Get(&excluded, "tools", "exclude")
		settings.Get(&policies, "policyPaths")
		settings.Get(&adminPolicies, "adminPolicyPaths")
		narrows := func(rule string) bool { return strings.HasPrefix(rule, tool+"(") }
		if len(policies)+len(adminPolicies) > 0 || slices.ContainsFunc(excluded, narrows) {
			return true
		}
	}
	const policies = "policies/*.toml"
	for _, file := range append(host.Glob(configDir(env), policies), host.Glob("/etc/gemini-cli", policies)...) {
		var policy struct {
			Rules []struct {
				Tools    any    `toml:"toolName"` // a name or a list
				Server   string `toml:"mcpName"`
				Decision string `toml:"decision"`
			} `toml:"rule"`
		}
		data, _ := host.ReadFile(file) // what cannot be read has no rules for Gemini CLI either
		_ = toml.NewDecoder(text.NewReader(bytes.NewReader(data))).Decode(&policy)
		for _, rule := range policy.Rules {
			names := fmt.Sprint(rule.Tools)
			covers := rule.Tools == nil || strings.Contains(names, "*") || strings.Contains(names, tool)
			if rule.Server != "" {
				covers = strings.HasPrefix(tool, "mcp_")
			}
			if covers && rule.Decision == "deny" {
				return true
			}
		}
	}
	return false
}
