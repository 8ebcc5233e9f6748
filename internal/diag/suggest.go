package diag

import "iter"

// Closest returns the candidate that word is most likely a misspelling of, or
// "" if none is near. It is the source of every "did you mean".
func Closest(word string, candidates iter.Seq[string]) string {
	const longest = 100 // bounds the quadratic distance
	if len(word) > longest {
		return ""
	}
	best, bestDistance := "", (len(word)+1)/3+1
	for candidate := range candidates {
		if gap := len(candidate) - len(word); max(gap, -gap) >= bestDistance || candidate == word {
			continue
		}
		if distance := editDistance(word, candidate); distance < bestDistance {
			best, bestDistance = candidate, distance
		}
	}
	return best
}

// editDistance counts the insertions, deletions, replacements and swaps of neighbours from a to b.
func editDistance(a, b string) int {
	width := len(b) + 1
	rows := make([]int, 3*width)
	older, previous, row := rows[:width], rows[width:2*width], rows[2*width:]
	for j := range previous {
		previous[j] = j
	}
	for i := range len(a) {
		row[0] = i + 1
		for j := range len(b) {
			cost := previous[j]
			if a[i] != b[j] {
				cost++
			}
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				cost = min(cost, older[j-1]+1)
			}
			row[j+1] = min(cost, row[j]+1, previous[j+1]+1)
		}
		older, previous, row = previous, row, older
	}
	return previous[len(b)]
}
