package ar

import (
	"bytes"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"lucc/internal/testenv"
)

func TestMembersSurviveWriting(t *testing.T) {
	member := rapid.Custom(func(t *rapid.T) Member {
		return Member{
			Name: rapid.StringMatching(`[a-zé#. 1]{1,20}`).Draw(t, "name"),
			Data: rapid.SliceOfN(rapid.Byte(), 0, 5).Draw(t, "data"),
		}
	})
	testenv.Check(t, func(t *rapid.T) {
		want := rapid.SliceOf(member).Draw(t, "members")
		data, err := Build(want)
		if err != nil {
			t.Fatal(err)
		}
		archive, err := Parse(data)
		if err != nil {
			t.Fatal(err)
		}
		got, err := archive.Members()
		if err != nil || !slices.EqualFunc(got, want, func(a, b Member) bool { return a.Name == b.Name && bytes.Equal(a.Data, b.Data) }) {
			t.Fatalf("got %+v, %v", got, err)
		}
	})
}

// FuzzParse checks that whatever is read lies within the archive.
func FuzzParse(f *testing.F) {
	members := []Member{{Name: "short", Data: []byte("odd")}, {Name: "longer_than_a_header_allows"}}
	for _, thin := range []bool{false, true} {
		data, err := build(members, format{thin: thin, index: true})
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		archive, err := Parse(data)
		if err != nil {
			return
		}
		members, _ := archive.Members()
		for _, offset := range archive.Index() {
			if m, err := archive.MemberAt(offset); err == nil {
				members = append(members, m)
			}
		}
		for _, m := range members {
			if !bytes.Contains(data[m.Offset:], m.Data) {
				t.Errorf("member %q is not where it says", m.Name)
			}
		}
	})
}
