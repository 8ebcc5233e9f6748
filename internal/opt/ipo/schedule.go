// The schedule: callees before callers.
//
// Functions that refer to each other in a cycle form one group, found by
// Tarjan's algorithm. A group's stage is one more than the highest stage that
// it refers to, so the groups of a stage are independent. What a function may
// see of another then follows from their stages, never from timing.
//
// Cost: linear in references, and a sort. Nothing recurses.

package ipo

import (
	"cmp"
	"slices"
)

// A Group is a job for one worker: a function, or a cycle of them.
type Group struct {
	Functions []*Function // callees first, as far as the cycles allow
	Size      int         // in values
	stage     int
}

// Schedule sorts the live functions into stages, each with its largest groups first.
func (p *Program) Schedule() [][]*Group {
	search := groupSearch{program: p, number: make([]int, len(p.functions))}
	for _, fn := range p.Live {
		fn.group = nil
	}
	for _, fn := range p.Live {
		if search.number[fn.Sym.Index] == 0 {
			search.from(fn)
		}
	}
	for _, stage := range search.stages {
		slices.SortStableFunc(stage, func(a, b *Group) int { return cmp.Compare(b.Size, a.Size) })
	}
	return search.stages
}

// precedes reports whether fn is finished before the work on other starts.
func (fn *Function) precedes(other *Function) bool {
	if fn.group == nil || other.group == nil {
		return false
	}
	return fn.group.stage < other.group.stage || fn.group == other.group && fn.rank < other.rank
}

type groupSearch struct {
	program *Program
	stages  [][]*Group

	count    int
	number   []int // by symbol index: the order of discovery, from 1
	path     []searchFrame
	targets  []*Function // what the frames on the path have yet to look at
	finished []*Function // in postorder; not yet in a group
}

type searchFrame struct {
	fn            *Function
	low           int // the lowest number that it reaches among functions without a group
	stage         int
	firstTarget   int
	firstFinished int
}

func (s *groupSearch) from(root *Function) {
	s.enter(root)
	for len(s.path) > 0 {
		top := &s.path[len(s.path)-1]
		if len(s.targets) == top.firstTarget {
			s.leave()
			continue
		}
		next := s.targets[len(s.targets)-1]
		s.targets = s.targets[:len(s.targets)-1]
		switch number := s.number[next.Sym.Index]; {
		case number == 0:
			s.enter(next)
		case next.group != nil:
			top.stage = max(top.stage, next.group.stage+1)
		default:
			top.low = min(top.low, number)
		}
	}
}

func (s *groupSearch) enter(fn *Function) {
	s.count++
	s.number[fn.Sym.Index] = s.count
	s.path = append(s.path, searchFrame{fn: fn, low: s.count, firstTarget: len(s.targets), firstFinished: len(s.finished)})
	for sym := range fn.Body.Symbols() {
		if target := s.program.Function(sym); target != nil && target.Body != nil {
			s.targets = append(s.targets, target)
		}
	}
}

func (s *groupSearch) leave() {
	frame := s.path[len(s.path)-1]
	s.path = s.path[:len(s.path)-1]
	s.finished = append(s.finished, frame.fn)
	if frame.low == s.number[frame.fn.Sym.Index] {
		s.addGroup(s.finished[frame.firstFinished:], frame.stage)
		s.finished = s.finished[:frame.firstFinished]
		frame.stage++
	}
	if len(s.path) > 0 {
		parent := &s.path[len(s.path)-1]
		parent.low, parent.stage = min(parent.low, frame.low), max(parent.stage, frame.stage)
	}
}

func (s *groupSearch) addGroup(functions []*Function, stage int) {
	group := &Group{Functions: slices.Clone(functions), stage: stage}
	for rank, fn := range functions {
		fn.group, fn.rank = group, rank
		group.Size += fn.Body.NumValues()
	}
	if stage == len(s.stages) {
		s.stages = append(s.stages, nil)
	}
	s.stages[stage] = append(s.stages[stage], group)
}
