// Package dense has the reusable, pointer-free containers that passes keep their facts in.
package dense

import (
	"iter"
	"math/bits"
)

// Zeroed returns n zero elements, in s's storage if they fit.
func Zeroed[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n, max(n, 2*cap(s)))
	}
	s = s[:n]
	clear(s)
	return s
}

// Sized returns n elements of any value, in s's storage if they fit.
func Sized[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n, max(n, 2*cap(s)))
	}
	return s[:n]
}

// Extended returns s with zero elements appended until it has at least n.
func Extended[T any](s []T, n int) []T {
	old := len(s)
	if n <= old {
		return s
	}
	if n > cap(s) {
		return append(make([]T, 0, max(n, 2*cap(s))), s...)[:n]
	}
	s = s[:n]
	clear(s[old:])
	return s
}

// Append is append for one element, but always doubles a full slice. The
// built-in grows a large one by a quarter, and so touches five times its final size.
func Append[T any](s []T, item T) []T {
	if len(s) == cap(s) {
		s = append(make([]T, 0, max(2*len(s), 64)), s...)
	}
	return append(s, item)
}

// A Set is a set of handles below a bound, one bit each.
type Set[H ~uint32] struct{ words []uint64 }

// Reset empties the set and gives it room for handles below n.
func (s *Set[H]) Reset(n int) { s.words = Zeroed(s.words, (n+63)/64) }

// Extend gives the set room for handles below n, and keeps its members.
func (s *Set[H]) Extend(n int) { s.words = Extended(s.words, (n+63)/64) }

// Has reports whether h is a member. A handle beyond the bound is not.
func (s *Set[H]) Has(h H) bool { return int(h/64) < len(s.words) && s.words[h/64]&(1<<(h%64)) != 0 }

// Add adds h, and reports whether it is new.
func (s *Set[H]) Add(h H) bool {
	word := &s.words[h/64]
	old := *word
	*word |= 1 << (h % 64)
	return *word != old
}

// Remove removes h.
func (s *Set[H]) Remove(h H) { s.words[h/64] &^= 1 << (h % 64) }

// All yields the members in increasing order.
func (s *Set[H]) All() iter.Seq[H] {
	return func(yield func(H) bool) {
		for i, word := range s.words {
			for ; word != 0; word &= word - 1 {
				if !yield(H(i*64 + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}
