// Applying a profile.
//
// Counts become the weights of edges, from which every later pass takes its
// frequencies. What weights cannot say, being local to a function, is said by
// marks: a function that never ran is rare, and a call that makes up a share of
// the whole program is frequent. A frequent indirect call that mostly reaches
// one function first tests for it and calls it directly, so it can be inlined.
//
// Cost: linear.

package instrument

import (
	"math/bits"
	"slices"

	"lucc/ir"
)

const (
	frequentShare = 100000 // a frequent call has at least one in this many of all counts
	minFrequent   = 64     // and runs this often
	weightBits    = 22     // of the sum of a block's counts once scaled, so that passes can add weights
	countWeight   = 8      // against the 1 that every edge gets; a few runs do not prove an edge cold
)

// Apply annotates m's loaded bodies. It returns the functions that have
// changed since they were counted, which it leaves alone.
func (profile *Profile) Apply(m *ir.Module) (stale []*ir.Symbol) {
	targets := map[uint64]*ir.Symbol{}
	for _, sym := range m.Symbols {
		if isCounted(sym) && sym.IsDefined() {
			targets[nameHash(sym.Name)] = sym
		}
	}
	var p plan
	for _, sym := range m.Symbols {
		records := profile.records[nameHash(sym.Name)]
		if !isCounted(sym) || len(records) == 0 {
			continue
		}
		f := sym.Body
		p.compute(f)
		i := slices.IndexFunc(records, func(r record) bool {
			return r.shape == p.shape && len(r.counts) == len(p.counters) && len(r.votes) == voteWords*len(p.indirect)
		})
		if i < 0 {
			stale = append(stale, sym)
			continue
		}
		r := &records[i]
		if slices.Max(r.counts) == 0 && !sym.Has(ir.Hot) {
			sym.Attrs |= ir.Rare
		}
		p.weighEdges(f, r.counts)
		for _, call := range p.calls {
			if r.counts[p.countBlock(f.Block(call))] >= max(profile.total/frequentShare, minFrequent) {
				f.SetFlags(call, f.Flags(call)|ir.Frequent)
			}
		}
		for i, call := range slices.Backward(p.indirect) {
			vote := r.votes[i*voteWords:]
			if target := targets[vote[voteLeader]]; target != nil && isWorthPromoting(f, call, vote) {
				promote(f, call, target, vote)
			}
		}
	}
	return stale
}

func (p *plan) weighEdges(f *ir.Func, counts []uint64) {
	var own []uint64
	for b := range f.Blocks() {
		if succs := f.Succs(b); len(succs) > 1 {
			own = own[:0]
			for _, counter := range p.edges[p.ofEdges[b]:][:len(succs)] {
				own = append(own, counts[counter])
			}
			setWeights(succs, own...)
		}
	}
}

// setWeights gives edges their counts, unless none was taken.
func setWeights(succs []ir.Edge, counts ...uint64) {
	most := slices.Max(counts)
	if most == 0 {
		return
	}
	excess := max(0, bits.Len64(most)+bits.Len(uint(len(counts)))-weightBits)
	for i, count := range counts {
		succs[i].Weight = uint32(count>>excess)*countWeight + 1
	}
}

// isWorthPromoting asks for a lead of a third: two calls in three, if there are two targets.
func isWorthPromoting(f *ir.Func, call ir.Value, vote []uint64) bool {
	return f.Flags(call)&(ir.Frequent|ir.NoReturn|ir.ReturnsTwice|ir.Tail) == ir.Frequent && f.Type(call) != ir.Tuple &&
		!f.Has(ir.OptimizeSize|ir.NoOptimize) && vote[voteCalls]/3 < vote[voteLead] && vote[voteLead] <= vote[voteCalls]
}

// promote turns p(...) into p == target ? target(...) : p(...).
func promote(f *ir.Func, call ir.Value, target *ir.Symbol, vote []uint64) {
	head, args := f.Block(call), slices.Clone(f.Args(call))
	join := f.SplitBefore(f.Next(call))
	at := f.AtEnd(head)
	at.Loc = f.Loc(call)
	direct, indirect := f.NewBlock(), f.NewBlock()
	at.Branch(at.Compare(ir.Eq, args[0], f.Addr(target)), direct, indirect)
	misses := (vote[voteCalls] - vote[voteLead]) / 2
	setWeights(f.Succs(head), vote[voteCalls]-misses, misses)

	callFrom := func(b ir.Block, callee ir.Value) ir.Value {
		at.MoveTo(b)
		result := at.Call(f.Signature(call), f.Flags(call), callee, args[1:]...)
		at.Jump(join)
		return result
	}
	hit, miss := callFrom(direct, f.Addr(target)), callFrom(indirect, args[0])
	if f.Type(call) == ir.Void {
		f.Remove(call)
	} else {
		f.Replace(call, f.NewPhi(join, f.Type(call), hit, miss))
	}
}
