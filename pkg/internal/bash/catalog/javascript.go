package catalog

import "strings"

const (
	changesPackages = "installs, removes or publishes packages"
	runsScripts     = "runs the project's scripts or a package's code"
	npmFlags        = "-g -l -p -s -w= --global --json --long --parseable --silent --color --no-color --workspace= --workspaces --prefix= --location= --loglevel="
	npmTree         = "-a --all --depth= --omit= --include= --prod --production --dev --link --package-lock-only"
	pnpmFlags       = "-g -r -w -s -C= -F= --global --recursive --workspace-root --silent --dir= --filter= --json --long --parseable"
)

// javascriptTools are JavaScript's runtimes and package managers.
var javascriptTools = []Program{
	{
		Name: "node nodejs", InOrder: true, Executes: "runs JavaScript", Unless: "-c --check", Runs: "-e= -p= -r= --eval= --print= --require= --import=", Info: "-v -h",
		Pass: []string{"node -v", "node --check a.js"}, Fail: []string{"node a.js --check", "node -c -r ./b.js a.js", "node -p 1"},
	},
	{
		Name: "npm", Global: npmFlags, BareSwitches: true, Info: "-v -h", Check: checkPlainValues,
		Pass: []string{"npm ls -g --depth 0", "npm root -g", "npm config get registry", "npm pkg get version", "npm run", "npm install --help"},
		Net:  []string{"npm view @scope/a@1 versions --json", "npm outdated", "npm audit --omit=dev"},
		Fail: []string{"npm audit fix", "npm --json=test ls", "npm run --silent=x", "npm audit --json=fix", "npm version --json=patch", "npm version patch", "npm run build", "npm view github:a/b", "npm view a@b/c", "npm ls --depth --logs-dir=x", "npm pack --dry-run"},
		Subcommands: []Program{
			{Name: "ls list ll la explain why query root prefix", Flags: npmTree, Check: checkPlainValues},
			{Name: "view info show v", Network: ServiceRead, Check: checkRegistryPackage},
			{Name: "outdated search whoami ping", Flags: npmTree, Network: ServiceRead, Check: checkPlainValues},
			{Name: "audit", Flags: "--audit-level= " + npmTree, MaxOperands: None, Network: ServiceRead, Check: checkPlainValues},
			{Name: "config pkg", Check: checkPlainValues, Subcommands: []Program{{Name: "get list ls", Check: checkPlainValues}, {Name: "set delete fix edit", Mutates: "changes a setting"}}},
			{Name: "dist-tag", Check: checkPlainValues, Subcommands: []Program{{Name: "ls", Network: ServiceRead, Check: checkRegistryPackage}}},
			{Name: "version", MaxOperands: None, Extra: "changes the package's version", Check: checkPlainValues},
			{Name: "run run-script", MaxOperands: None, Check: checkPlainValues},
			{Name: "test t start exec x", Executes: runsScripts},
			{Name: "install i ci add uninstall remove rm update up link dedupe prune rebuild init pack publish unpublish deprecate login", Mutates: changesPackages},
		},
	},
	{
		// pnpm and yarn hand --help to a script, and take any unknown subcommand for one.
		Name: "pnpm", Global: pnpmFlags, BareSwitches: true, Info: "-v -h", Check: checkPlainValues,
		Pass: []string{"pnpm -r list --depth 0", "pnpm why a", "pnpm store path"}, Net: []string{"pnpm view a version"}, Fail: []string{"pnpm test --help", "pnpm lint", "pnpm audit --fix"},
		Subcommands: []Program{
			{Name: "list ls ll why root bin", Flags: "-D -P --depth= --dev --prod", Check: checkPlainValues},
			{Name: "view info", Network: ServiceRead, Check: checkRegistryPackage},
			{Name: "outdated audit", Flags: "-D -P --dev --prod --audit-level= --format=", Network: ServiceRead, Check: checkPlainValues},
			{Name: "config store", Check: checkPlainValues, Subcommands: []Program{{Name: "get list path", Check: checkPlainValues}}},
			{Name: "run test start exec dlx", Executes: runsScripts, NoInfo: true},
			{Name: "install i add remove rm update up link prune dedupe rebuild init pack publish", Mutates: changesPackages},
		},
	},
	{
		Name: "yarn", Mutates: changesPackages, Info: "-v", Pass: []string{"yarn --version", "yarn why a"}, Fail: []string{"yarn", "yarn build --help", "yarn list"},
		Subcommands: []Program{
			{Name: "why", Flags: "-R --json"},
			{Name: "info", Flags: "--json", Network: ServiceRead, Check: checkRegistryPackage},
			{Name: "config", Subcommands: []Program{{Name: "get"}}},
			{Name: "run test exec dlx", Executes: runsScripts, NoInfo: true},
			{Name: "install add remove upgrade up", Mutates: changesPackages},
		},
	},
	{
		Name: "bun", Info: "-v --revision", Pass: []string{"bun --version", "bun pm ls --all", "bun test --help"}, Net: []string{"bun info a version"},
		Fail: []string{"bun a.ts --help", "bun run dev", "bun pm cache rm"},
		Subcommands: []Program{
			{Name: "pm", Subcommands: []Program{{Name: "ls bin", Flags: "-g --all"}, {Name: "view", Flags: "--json", Network: ServiceRead, Check: checkRegistryPackage}}},
			{Name: "info", Flags: "--json", Network: ServiceRead, Check: checkRegistryPackage},
			{Name: "outdated", Network: ServiceRead},
			{Name: "run test build", Executes: runsScripts},
			{Name: "install i add remove rm update link publish", Mutates: changesPackages},
		},
	},
	{
		Name: "deno", Executes: "runs JavaScript", Info: "-V -h", Pass: []string{"deno --version", "deno fmt --check"}, Fail: []string{"deno fmt", "deno run a.ts"},
		Subcommands: []Program{
			{Name: "fmt", Mutates: "rewrites files", Unless: "--check"},
			{Name: "run test task eval check lint", Executes: runsScripts},
		},
	},
	{Name: "npx bunx corepack", Executes: "downloads and runs a package", Pass: []string{"npx --version"}, Fail: []string{"npx tsc --version"}},
	{Name: "tsc eslint prettier biome", Executes: "can write files or load the project's plugins", Info: "-v", Pass: []string{"tsc -v"}, Fail: []string{"tsc --noEmit", "prettier --check ."}},
}

// checkRegistryPackage refuses a package that is given as a URL, a path or a
// git repository, which the client would fetch and may build.
func checkRegistryPackage(c Call) Finding {
	if len(c.Operands) > 0 {
		spec := c.Operands[0]
		name := spec.Text
		if strings.HasPrefix(name, "@") {
			name = strings.Replace(name, "/", "", 1)
		}
		if !spec.IsLiteral() || strings.ContainsAny(name, ":/") {
			return c.Finding(Unknown, spec, "gets a package that may not be in the registry")
		}
	}
	return checkPlainValues(c)
}
