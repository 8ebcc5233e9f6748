package instrument

import (
	"encoding/binary"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"lucc/internal/testenv"
	"lucc/ir"
)

const sample = `func @target(p0 i32) i32 direct {
b0:
	ret p0
}

func @caller(p0 ptr, p1 i32) i32 direct {
b0:
	v1 = ne p1, 0
	branch v1, b1, b2
b1:
	v2 = call i32 p0(p1)
	ret v2
b2:
	ret p1
}
`

// file returns a profile with a good checksum around any words.
func file(words []uint64) []byte {
	data := []byte(profileMagic)
	for _, word := range slices.Concat([]uint64{profileVersion, checksum(words)}, words) {
		data = binary.LittleEndian.AppendUint64(data, word)
	}
	return data
}

func TestAnyCountsLeaveValidCode(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		m, err := ir.Parse("sample.ir", sample)
		if err != nil {
			t.Fatal(err)
		}
		var p plan
		p.compute(m.Lookup("caller").Body)
		numbers := rapid.SliceOfN(rapid.Uint64(), len(p.counters)+2, len(p.counters)+2).Draw(t, "numbers")
		header := []uint64{0, nameHash("caller"), p.shape, uint64(len(p.counters)), 1}
		profile, err := ParseProfile(file(slices.Concat(header, numbers[2:], []uint64{nameHash("target")}, numbers[:2])))
		if err != nil {
			t.Fatal(err)
		}
		if stale := profile.Apply(m); len(stale) > 0 {
			t.Fatalf("%s is stale", stale[0].Name)
		}
		if err := m.Verify(); err != nil {
			t.Fatal(err)
		}
	})
}

func TestDamageIsNoticed(t *testing.T) {
	good := file([]uint64{9, 1, 2, 2, 0, 4, 5})
	if _, err := ParseProfile(good); err != nil {
		t.Fatal(err)
	}
	bad := [][]byte{file([]uint64{9, 1}), file([]uint64{9, 1, 2, 3, 0, 4}), file([]uint64{9, 1, 2, 0, 1 << 63})}
	for i := range good {
		changed := slices.Clone(good)
		changed[i]++
		bad = append(bad, changed, good[:i])
	}
	for _, data := range bad {
		if _, err := ParseProfile(data); err == nil {
			t.Errorf("accepted %x", data)
		}
	}
}
