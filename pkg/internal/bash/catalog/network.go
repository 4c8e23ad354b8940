package catalog

import (
	"slices"
	"strings"

	"github.com/pmode/pmode/pkg/internal/bash/shell"
)

// networkTools query other machines.
var networkTools = []Program{
	{
		Name: "curl",
		Flags: "-# -4 -6 -f -g -G -i -I -k -L -N -q -s -S -v -A= -b= -d= -D= -e= -H= -m= -o= -r= -u= -w= " +
			"--cacert= --connect-timeout= --cookie= --data= --data-urlencode= --dump-header= --header= --max-filesize= " +
			"--max-redirs= --max-time= --noproxy= --oauth2-bearer= --output= --proto= --range= --referer= --resolve= --retry= " +
			"--retry-delay= --retry-max-time= --url= --user= --user-agent= --write-out= " +
			"--compressed --fail --fail-with-body --get --globoff --head --http1.1 --http2 --include --insecure --ipv4 --ipv6 " +
			"--location --no-buffer --no-progress-meter --path-as-is --progress-bar --retry-all-errors --retry-connrefused " +
			"--show-error --show-headers --silent --tlsv1.2 --tlsv1.3 --verbose",
		Values: []Value{{"-X= --request=", "GET HEAD OPTIONS"}},
		Writes: "-O -c= -F= -T= --alt-svc= --cookie-jar= --data-binary= --data-raw= --etag-save= --form= --hsts= --json= " +
			"--libcurl= --remote-name --remote-name-all --stderr= --trace= --trace-ascii= --upload-file=",
		Runs:    "-K= --config=",
		Network: AddressRead,
		Info:    "-V",
		Check:   checkCurl,
		Pass:    []string{"curl -V"},
		Net: []string{
			"curl -fsSL -X GET https://example.com", `curl -s -o /dev/null -w '%{http_code}' "localhost:$port/health"`,
			"curl -G --data-urlencode 'q=a b' example.com:8080/search", `curl -D - -H "Authorization: Bearer $t" "https://example.com/$x"`,
		},
		Fail: []string{
			"curl -X POST https://example.com", "curl -sLO https://example.com/a", "curl -so out example.com", "curl -d a=1 example.com",
			"curl -D out example.com", "curl -w '%output{out}' example.com", "curl -w @format example.com", `curl "$url"`,
			"curl gopher://example.com/_x", "curl gopher:/example.com/_x", "curl dict.example.com/x",
			"curl -H 'X-HTTP-Method-Override: DELETE' example.com",
		},
	},
	{
		Name: "wget",
		Flags: "-4 -6 -nv -q -S -v -O= -t= -T= -U= --header= --max-redirect= --output-document= --timeout= --tries= --user-agent= " +
			"--no-check-certificate --no-hsts --no-verbose --quiet --server-response --spider",
		Writes:  "-a= -o= --append-output= --output-file= --post-data= --post-file= --save-cookies=",
		Runs:    "-e= --config= --execute= --use-askpass=",
		Network: AddressRead,
		Check:   checkWget,
		Net:     []string{"wget -qO- https://example.com", "wget --spider -S https://example.com"},
		Fail:    []string{"wget https://example.com", "wget --spider -O out example.com", "wget -O - -o log example.com"},
	},
	{
		Name:    "dig host nslookup whois ping ping6 traceroute traceroute6 tracepath ssh-keyscan",
		AnyFlag: true,
		Network: AddressRead,
		Net:     []string{"dig +short example.com", "ping -c 1 example.com"},
	},
	{
		Name:     "nc netcat ncat",
		Flags:    "-4 -6 -n -u -v -w=",
		InOrder:  true,
		Executes: "sends its input to another program",
		Unless:   "-z",
		Network:  AddressRead,
		Check:    noFlagOperands,
		Net:      []string{"nc -zv -w 2 localhost 5432"},
		Fail:     []string{"nc localhost 6379", "nc localhost 6379 -z", "nc -z localhost 80 -o out"},
	},
	{
		Name:     "ssh",
		Flags:    "-4 -6 -q -T -v -i= -l= -p=",
		Writes:   "-E=",
		Runs:     "-F= -o=",
		InOrder:  true,
		Executes: "runs commands on another machine",
		Unless:   "-G -Q=",
		Info:     "-V",
		Check:    noFlagOperands, // ssh reads flags again after the host
		Pass:     []string{"ssh -G example.com", "ssh -Q key"},
		Fail:     []string{"ssh example.com ls", "ssh example.com ls -G", "ssh -G example.com -E log", "ssh -G -F config example.com"},
	},
	{
		Name:    "ssh-keygen",
		Flags:   "-v -E= -f=",
		Writes:  "-c -H -p -R=",
		InOrder: true,
		Mutates: "creates or changes keys",
		Unless:  "-l -L -y -F=",
		Check:   noFlagOperands,
		Pass:    []string{"ssh-keygen -lf key.pub", "ssh-keygen -F example.com"},
		Fail:    []string{"ssh-keygen -f key", "ssh-keygen -l -R example.com", "ssh-keygen -f -l"},
	},
	{
		Name:    "ssh-add",
		Flags:   "-E=",
		InOrder: true,
		Mutates: "changes the agent's keys",
		Unless:  "-l -L",
		Check:   noFlagOperands,
		Pass:    []string{"ssh-add -l"},
		Fail:    []string{"ssh-add", "ssh-add -D"},
	},
	{
		Name:        "pg_isready",
		Flags:       "-q -d= -h= -p= -t= -U= --dbname= --host= --port= --quiet --timeout= --username=",
		MaxOperands: None,
		Network:     AddressRead,
		Net:         []string{"pg_isready -h localhost -p 5432"},
	},
	{Name: "psql mysql mariadb mongosh redis-cli duckdb", Executes: "runs database commands", Fail: []string{"psql -c 'select 1'"}},
	{Name: "openssl", SingleDash: true, Subcommands: []Program{
		{Name: "version", Flags: "-a -d -v", Pass: []string{"openssl version -a"}},
		{
			Name: "x509",
			Flags: "-dates -enddate -fingerprint -hash -issuer -modulus -noout -pubkey -serial -sha1 -sha256 -startdate " +
				"-subject -text -checkend= -ext= -in= -inform=",
			Writes: "-out= -CAcreateserial",
			Pass:   []string{"openssl x509 -in cert.pem -noout -dates"},
			Fail:   []string{"openssl x509 -in a -out b"},
		},
		{
			Name:   "dgst md5 sha1 sha256 sha512",
			Flags:  "-binary -hex -md5 -r -sha1 -sha256 -sha384 -sha512 -hmac=",
			Writes: "-out=",
			Pass:   []string{"openssl dgst -sha256 notes.txt"},
		},
		{Name: "base64", Flags: "-A -d -e -in=", Writes: "-out=", Pass: []string{"openssl base64 -in notes.txt"}},
		{Name: "rand", Flags: "-base64 -hex", Writes: "-out= -writerand=", Pass: []string{"openssl rand -hex 8"}},
	}},
	{Name: "tailscale", SingleDash: true, Subcommands: []Program{
		{Name: "status", Flags: "-active -json -peers -self", MaxOperands: None, Pass: []string{"tailscale status --json"}, Fail: []string{"tailscale status --web"}},
		{Name: "ip whois version", Flags: "-1 -4 -6 -json", Pass: []string{"tailscale ip -4"}},
		{Name: "serve funnel dns", Executes: "can change what the machine serves", Subcommands: []Program{{Name: "status", Flags: "-json", MaxOperands: None}}},
		{Name: "netcheck", Flags: "-verbose -format=", Network: ServiceRead, Net: []string{"tailscale netcheck"}},
		{Name: "ping", Flags: "-icmp -tsmp -until-direct -verbose -c= -timeout=", Network: AddressRead, Net: []string{"tailscale ping -c 1 peer"}},
		{Name: "up down set login logout switch", Mutates: "changes the machine's network", Fail: []string{"tailscale down"}},
	}},
}

// checkCurl passes HTTP requests without a body whose output goes to no file.
func checkCurl(c Call) Finding {
	if data := c.Values("-d --data --data-urlencode"); len(data) > 0 && !c.Has("-G --get") {
		return c.Finding(Mutating, data[0], "posts this data")
	}
	found := onlyPrints(c, "-D -o --dump-header --output").Or(keepsMethod(c, "-H --header"))
	for _, format := range c.Values("-w --write-out") {
		if format.Dynamic && !format.Numeric || format.Glob || couldStartWith(format, "@") || strings.Contains(format.String(), "%output") {
			found = found.Or(c.Finding(Unknown, format, "could write a file through %output in this format"))
		}
	}
	for _, url := range append(c.Values("--url"), c.Operands...) {
		if !isHTTP(url) {
			found = found.Or(c.Finding(Unknown, url, "can send commands in protocols other than HTTP; start the address with https://"))
		}
	}
	return found
}

// isHTTP reports whether curl would speak HTTP to url. With no scheme it guesses from the host's name.
func isHTTP(url shell.Word) bool {
	if url.Root != shell.NoRoot || url.Splits {
		return false
	}
	if strings.HasPrefix(url.Text, "http://") || strings.HasPrefix(url.Text, "https://") {
		return true
	}
	if url.Text == "localhost:" || url.Text == "127.0.0.1:" {
		return true // with a port that is not known until run time
	}
	address, _, hasPath := strings.Cut(url.Text, "/")
	host, port, hasPort := strings.Cut(address, ":")
	label, _, _ := strings.Cut(strings.ToLower(host), ".")
	return (hasPath || url.IsLiteral()) && (!hasPort || isNumber(shell.Literal(port))) &&
		!strings.ContainsAny(host, "{[@%") && !shell.HasWord("dict ftp imap ldap pop3 smtp", label)
}

func checkWget(c Call) Finding {
	if !c.Has("-O --output-document --spider") {
		return c.Finding(Mutating, c.Word, "saves what it downloads unless it has -O -")
	}
	return onlyPrints(c, "-O --output-document").Or(keepsMethod(c, "--header"))
}

// onlyPrints refuses any real file as the value of the listed flags.
func onlyPrints(c Call, flags string) Finding {
	files := c.Values(flags)
	if i := slices.IndexFunc(files, func(w shell.Word) bool { return !w.Is("-") && !Discards(w) }); i >= 0 {
		return c.Finding(Mutating, files[i], "writes this file")
	}
	return Finding{}
}

// keepsMethod refuses headers, such as X-HTTP-Method-Override, that turn a GET into something else.
func keepsMethod(c Call, flags string) Finding {
	for _, header := range c.Values(flags) {
		if name, _, ok := strings.Cut(strings.ToLower(header.Text), ":"); !ok || strings.Contains(name, "method") {
			return c.Finding(Unknown, header, "could change the request's method with this header")
		}
	}
	return Finding{}
}
