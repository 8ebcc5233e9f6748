package ir

import "slices"

// A span is a growable list that lives in a pool.
type span struct{ start, len, cap uint32 }

// A pool keeps many short lists in one array. A list that outgrows its room
// moves to the end; the hole stays until the function is compacted.
type pool[T any] []T

func (p pool[T]) items(s span) []T { return p[s.start : s.start+s.len : s.start+s.len] }

// add returns a list of those items, with room for at least room.
func (p *pool[T]) add(items []T, room int) span {
	start, room := len(*p), max(room, len(items))
	*p = append(slices.Grow(*p, room), items...)[:start+room]
	return span{uint32(start), uint32(len(items)), uint32(room)}
}

func (p *pool[T]) push(s span, item T) span {
	if s.len == s.cap {
		s = p.add(p.items(s), max(2*int(s.len), 2))
	}
	(*p)[s.start+s.len] = item
	s.len++
	return s
}
