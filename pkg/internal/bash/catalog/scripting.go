package catalog

import (
	"slices"

	"github.com/pmode/pmode/pkg/internal/bash/shell"
)

const uvFlags = "-q -v -n --quiet --verbose --no-cache --offline --no-progress --color= --directory= --project="

// scriptingTools are interpreters and their package managers.
var scriptingTools = []Program{
	{
		Name: "python python2 python3 python3.9 python3.10 python3.11 python3.12 python3.13 python3.14", Flags: "-m -B -I -u", Runs: "-c=", Info: "-V -VV -h",
		Executes: "runs Python code", Check: checkPythonModule,
		Pass: []string{"python3 -V", "python3 -m json.tool --indent 2 a.json", "python -m pip list"},
		Fail: []string{"python3 a.py", "python3 pip list", "python3 -c 1", "python3 -m json.tool a.json b.json", "python3 -m pytest --version", "python3 -mpdb pip list"},
		Subcommands: []Program{
			{
				Name: "json.tool", Flags: "--indent= --tab --compact --no-indent --sort-keys --no-ensure-ascii --json-lines",
				MaxOperands: 1, Extra: "writes to its second operand",
			},
			{Name: "pip", Global: pipFlags, Info: "-V --version", Subcommands: pipCommands},
		},
	},
	{
		Name: "pip pip3", Global: pipFlags, Info: "-V -h", Subcommands: pipCommands,
		Pass: []string{"pip show -f requests", "pip list --format=json"}, Net: []string{"pip list --outdated", "pip index versions a"},
		Fail: []string{"pip list --log x", "pip install --dry-run a", "pip config set a b", "pip --python x list"},
	},
	{
		Name: "uv", Global: uvFlags, Info: "-V -h",
		Pass: []string{"uv pip list", "uv tree --frozen", "uv python list --only-installed", "uv sync --help"}, Net: []string{"uv pip list --outdated"},
		Fail: []string{"uv tree", "uv version 2.0", "uv run pytest --help", "uv pip list --python ./x", "uv cache clean"},
		Subcommands: []Program{
			{Name: "pip", Subcommands: []Program{
				{Name: "list show freeze tree check", Flags: "-e --editable --exclude-editable --format= --files --system --strict --depth= --package= --invert", Online: "--outdated"},
				{Name: "install uninstall sync compile", Mutates: changesPackages},
			}},
			{Name: "tree", Flags: "-d= --depth= --package= --invert --no-dev --all-groups --universal", Executes: "may rewrite uv.lock unless it is given --frozen", Unless: "--frozen"},
			{Name: "python tool cache", Subcommands: []Program{
				{Name: "list dir find", Flags: "--only-installed --all-versions --show-paths --bin", MaxOperands: None},
				{Name: "install uninstall upgrade pin clean prune", Mutates: "changes what uv has installed"},
			}},
			{Name: "version", Flags: "--short", MaxOperands: None, Extra: "changes the project's version"},
			{Name: "self", Subcommands: []Program{{Name: "version"}}},
			{Name: "help"},
			{Name: "run", Executes: "installs the project and runs a command"},
			{Name: "add remove sync lock venv init build publish export", Mutates: changesPackages},
		},
	},
	{Name: "uvx", Executes: "downloads and runs a package", Pass: []string{"uvx --version"}, Fail: []string{"uvx ruff --version"}},
	{Name: "pipx", Subcommands: []Program{{Name: "list", Flags: "--short --json"}}, Pass: []string{"pipx list --short"}, Fail: []string{"pipx run a"}},
	{
		// Most other subcommands, show among them, create a virtual environment.
		Name: "poetry", Info: "-V", Pass: []string{"poetry env info --path", "poetry version -s"}, Fail: []string{"poetry version patch", "poetry show"},
		Subcommands: []Program{
			{Name: "env", Subcommands: []Program{{Name: "info list", Flags: "-p --path --full-path"}}},
			{Name: "version", Flags: "-s --short", MaxOperands: None, Extra: "changes the project's version"},
			{Name: "check", Flags: "--lock"},
			{Name: "install add remove update lock build publish", Mutates: changesPackages},
		},
	},
	{
		Name: "conda mamba micromamba", Info: "-V", Pass: []string{"conda env list", "conda list -n base"}, Net: []string{"conda search numpy"}, Fail: []string{"conda env remove -n a"},
		Subcommands: []Program{
			{Name: "list info", Flags: "-e -n= -p= --name= --prefix= --envs --base --export --explicit --json"},
			{Name: "env", Subcommands: []Program{{Name: "list", Flags: "--json"}}},
			{Name: "search", Flags: "--info --json", Network: ServiceRead, Check: checkRegistryPackage},
			{Name: "create install remove update clean", Mutates: changesPackages},
		},
	},
	{
		// pytest imports conftest.py before it prints its help.
		Name: "pytest", Executes: "runs the project's tests", NoInfo: true, Fail: []string{"pytest --help", "pytest --collect-only"},
	},
	{Name: "mypy black", Executes: "can write files or load the project's plugins", Pass: []string{"mypy --version"}, Fail: []string{"mypy ."}},
	{Name: "ruby lua", Executes: "runs a script", Info: "-v", Pass: []string{"ruby -v"}, Fail: []string{"ruby -v a.rb"}},
	{Name: "perl", Executes: "runs a script", Info: "-v -V", Pass: []string{"perl --version"}, Fail: []string{"perl -pi -e 1 a"}},
	{Name: "php", Executes: "runs a script", Info: "-v -m -i --ini", Pass: []string{"php -m"}, Fail: []string{"php a.php -m"}},
	{
		Name: "gem", Info: "-v", Pass: []string{"gem list", "gem env"}, Net: []string{"gem list -r rails"}, Fail: []string{"gem install a"},
		Subcommands: []Program{
			{Name: "list info which contents env environment", Flags: "-a -d -e -i -l --all --details --exact --installed --local", Online: "-r --remote"},
			{Name: "search outdated", Network: ServiceRead},
			{Name: "install uninstall update cleanup build push", Mutates: changesPackages},
		},
	},
	{Name: "bundle bundler", Executes: "runs the project's Gemfile", Info: "-v version", Pass: []string{"bundle -v"}, Fail: []string{"bundle list"}},
	{Name: "composer", Executes: "loads the project's plugins", NoInfo: true, Info: "-V --version", Pass: []string{"composer --version"}, Fail: []string{"composer show"}},
}

const pipFlags = "-q -v --quiet --verbose --no-color --no-cache-dir --disable-pip-version-check"

var pipCommands = []Program{
	{
		Name: "list freeze show check inspect", Online: "-o -u --outdated --uptodate",
		Flags: "-e -f -l --editable --files --local --user --all --format= --not-required --exclude-editable --exclude= --path=",
	},
	{Name: "index", Subcommands: []Program{{Name: "versions", Flags: "--pre --json", Network: ServiceRead}}},
	{Name: "config cache", Subcommands: []Program{{Name: "list get debug dir info"}}},
	{Name: "install uninstall download wheel", Mutates: changesPackages},
}

// checkPythonModule makes sure that the subcommand is a module's name and not a script's.
func checkPythonModule(c Call) Finding {
	if i := slices.IndexFunc(c.Flags, func(f shell.Arg) bool { return f.Name == "-m" }); i < 0 || i != len(c.Flags)-1 {
		return c.Finding(Unknown, c.Word, "runs Python code")
	}
	return Finding{}
}
