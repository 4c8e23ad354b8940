package checkpoint

import (
	"encoding/json"
	"path"
	"testing"
)

func sampleIndex() []byte {
	first := appendBatch([]byte(indexHeader), []*entry{{path: "a", State: State{Kind: File, Size: 1}}, {path: "b", State: State{Kind: Link}}})
	return appendBatch(first, []*entry{{path: "a", State: State{Kind: File, Size: 2}}, {path: "b"}})
}

func TestLaterEntriesCount(t *testing.T) {
	x := decodeIndex(sampleIndex())
	if x.damaged || len(x.entries) != 1 || x.state("a").Size != 2 {
		t.Errorf("got %+v", x)
	}
}

func TestEveryFlippedBitIsNoticed(t *testing.T) {
	for i := range sampleIndex() {
		data := sampleIndex()
		if data[i] ^= 1 << (i % 8); !decodeIndex(data).damaged {
			t.Errorf("damage to byte %d went unnoticed", i)
		}
	}
}

func FuzzIndex(f *testing.F) {
	f.Add(sampleIndex())
	f.Fuzz(func(t *testing.T, data []byte) {
		new(entry).decode(data) // the checksum keeps most inputs from it
		x := decodeIndex(data)
		if again := decodeIndex(x.encode()); again.damaged || len(again.entries) != len(x.entries) {
			t.Errorf("%d entries became %d", len(x.entries), len(again.entries))
		}
	})
}

func FuzzPath(f *testing.F) {
	for _, name := range []string{"a/b", "\xff", `"a"`, "../a", "a/../../b", "/a"} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		data, err := json.Marshal(Path(name))
		must(t, err)
		var back Path
		err = json.Unmarshal(data, &back)
		safe := name == path.Clean(name) && name != ".." && !Path("..").Holds(Path(name))
		if safe != (err == nil) || safe && string(back) != name {
			t.Errorf("%q came back as %q, %v", name, back, err)
		}
	})
}
