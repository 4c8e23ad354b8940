package codex

import (
	"slices"
	"testing"
)

var scripts = []struct {
	source   string
	want     []request
	computed int
}{
	{`text(await tools.exec_command({cmd:"ls", "yield_time_ms":1000, tty: true}))`,
		[]request{{"exec_command", `{"cmd":"ls","tty":true,"yield_time_ms":1000}`}}, 0},
	{`await tools.a('it\'s\n\u00e9\x41\$\\')`, []request{{"a", "it's\néA$\\"}}, 0},
	{"const dir = 'src', cmd = `ls ${dir}` + '/a'; await tools.a({cmd})", []request{{"a", `{"cmd":"ls src/a"}`}}, 0},
	{"await tools.a(String.raw`grep \\d`)", []request{{"a", `grep \d`}}, 0},
	{`await Promise.all([tools.a(), tools["b"]({list: [1, "x"]})])`, []request{{"a", "null"}, {"b", `{"list":[1,"x"]}`}}, 0},
	{`const cmd = "ls"; { const cmd = "pwd"; tools.a(cmd) } list.map(() => tools.a(cmd))`,
		[]request{{"a", "pwd"}, {"a", "ls"}}, 0},
	{`/'/.test(s); /* tools.a() */ text("tools.b()"); other.c(); tools.write_stdin({session_id: id})`, nil, 0},
	{`for (const cmd of list) await tools.a({cmd})`, nil, 1},
	{`let cmd = "ls"; cmd += x; tools.a({cmd}); tools.a({...rest}); tools[name]()`, nil, 3},
	{`await tools.a({cmd: "cut short`, nil, 1},
}

func TestReadScript(t *testing.T) {
	for _, tt := range scripts {
		if s := readScript(tt.source); !slices.Equal(s.requests, tt.want) || s.computed != tt.computed {
			t.Errorf("%s: got %q and %d computed, want %q and %d", tt.source, s.requests, s.computed, tt.want, tt.computed)
		}
	}
}

func FuzzReadScript(f *testing.F) {
	for _, tt := range scripts {
		f.Add(tt.source)
	}
	f.Add(`const a = "0123456789", b = a+a+a+a, c = b+b+b+b, d = c+c+c+c, e = d+d+d+d, f = e+e+e+e; tools.a(f+f+f+f)`)
	f.Fuzz(func(t *testing.T, source string) {
		size := 0
		for _, r := range readScript(source).requests {
			size += len(r.input)
		}
		if size > 64*len(source) {
			t.Errorf("%d bytes of script make %d bytes of input", len(source), size)
		}
	})
}
