// Package instrument adds counters to a module, and applies what they counted.
//
// Both happen on bodies as lowering left them, so a profile does not depend on
// what the optimizer does. A profile only guides choices between equivalent
// programs: whatever it holds, the code is right.
//
// A profile is a file of little-endian 64-bit words, which the runtime's
// profile.c writes:
//
//	magic, version, checksum of the rest, sum of all counts in the program
//	for each function: hash of its name, hash of its shape, number of counts,
//	    number of indirect calls, the counts, and three words for each such call
package instrument

import (
	"encoding/binary"
	"errors"
	"hash/fnv"
)

const (
	wordSize       = 8
	profileMagic   = "luccprof"
	profileVersion = 1
	fileWords      = 4 // before the first record
	recordWords    = 4 // before a record's counts
)

// The words for one indirect call. They hold a running majority vote.
const (
	voteLeader = iota // the hash of a function's name; in memory, its address
	voteLead          // by how many calls it is ahead
	voteCalls
	voteWords
)

// A Profile is what some runs of a program counted in one source file.
type Profile struct {
	total   uint64
	records map[uint64][]record // by name; a function has one for each shape that it has had
}

type record struct {
	shape  uint64
	counts []uint64
	votes  []uint64
}

var errDamaged = errors.New("it is damaged")

// ParseProfile reads a profile.
func ParseProfile(data []byte) (*Profile, error) {
	if len(data) < fileWords*wordSize || len(data)%wordSize != 0 || string(data[:wordSize]) != profileMagic {
		return nil, errDamaged
	}
	words := make([]uint64, len(data)/wordSize)
	for i := range words {
		words[i] = binary.LittleEndian.Uint64(data[i*wordSize:])
	}
	if words[1] != profileVersion {
		return nil, errors.New("it is from another version of lucc")
	}
	if words[2] != checksum(words[3:]) {
		return nil, errDamaged
	}
	p := &Profile{total: words[3], records: map[uint64][]record{}}
	for words = words[fileWords:]; len(words) > 0; {
		room := uint64(len(words) - recordWords)
		if len(words) < recordWords || words[2] > room || words[3] > (room-words[2])/voteWords {
			return nil, errDamaged
		}
		name, shape, counts, votes := words[0], words[1], words[2], words[3]*voteWords
		words = words[recordWords:]
		p.records[name] = append(p.records[name], record{shape, words[:counts], words[counts:][:votes]})
		words = words[counts+votes:]
	}
	return p, nil
}

// mix adds a word to a hash.
func mix(sum, word uint64) uint64 {
	sum = (sum ^ word) * 0x9e3779b97f4a7c15
	return sum ^ sum>>32
}

func checksum(words []uint64) uint64 {
	sum := uint64(len(words))
	for _, word := range words {
		sum = mix(sum, word)
	}
	return sum
}

func nameHash(name string) uint64 {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(name)) // a hash never fails
	return hash.Sum64()
}
