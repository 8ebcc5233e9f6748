// The passes, their switches and their order.

package compile

import (
	"lucc/internal/opt"
	"lucc/internal/opt/flow"
	"lucc/internal/opt/ipo"
	"lucc/internal/opt/loop"
)

// earlyPasses simplify a function when it arrives, and again after inlining.
// What they leave is what its callers weigh and copy.
var earlyPasses = [...]step{
	{pass: promote},
	{pass: simplify, then: sweep[:]},
	{pass: joinTests},                         // before threading takes the chains apart
	{pass: tailRecursion, then: []step{tidy}}, // a function that no longer recurses can be inlined
}

// latePasses run once on each function that needs code.
var latePasses = [...]step{
	{pass: inlineOnce, then: earlyPasses[:1]},
	{pass: inlineRecursive},
	{pass: inlinePartly},
	{pass: inferEffects},   // now also within recursive cycles
	{pass: resolveQueries}, // after the last inlining, which may answer them
	{pass: simplify, then: sweep[:]},
	{pass: constants},
	{pass: parallelize, then: []step{tidy}},                      // while counters are compared as they were written
	{pass: ranges},                                               // before rotation, while a loop's test still guards its body
	{pass: threadJumps, then: []step{tidy, {pass: threadJumps}}}, // one bypass opens the next
	tidy,
	{pass: switchTables},
	{pass: ifConvert}, // after threading, which needs the branches
	{pass: cleanCFG},
	{pass: interchange, then: []step{tidy}}, // while loops have the shape that was written
	{pass: partialRedundancy},
	{pass: rotate, then: loopPasses[:]}, // reports whether there are loops at all
	{pass: vectorizeStraight},
	{pass: mergeAccesses},
	{pass: expand}, // hides divisions and copies, so it follows all that reason about them
	{pass: simplify, ifStale: true},
	{pass: deadStores},
	{pass: deadCode},
	{pass: cleanCFG},
	{pass: splitExits}, // gives sinking a place outside each loop
	{pass: sink},
	{pass: delayCounters}, // the simplifier would undo it
	{pass: tailCalls},     // last: nothing may come between such a call and its return
}

// loopPasses work on rotated loops, whose bodies are known to run once entered.
var loopPasses = [...]step{
	tidy, // folds the copied tests
	{pass: vectorizeShort, then: []step{tidy}}, // before unrolling takes those loops away
	{pass: unrollFully, then: []step{ // constant indices let arrays become registers
		tidy, {pass: unrollFully}, tidy, {pass: promote}, {pass: simplify, then: sweep[:]},
	}},
	{pass: hoist},
	{pass: promoteInLoops},
	{pass: unswitch, then: []step{tidy, {pass: unswitch}, tidy, {pass: hoist}}},
	{pass: idioms},
	{pass: deleteLoops, then: []step{tidy, {pass: deleteLoops}}}, // after idioms, which leave loops idle
	{pass: vectorize, then: []step{tidy}},
	{pass: inductions, then: sweep[:1]}, // hides subscripts from alias analysis, so it comes late
	{pass: unroll},
	{pass: exitTests},
}

// tidy cleans up after the passes before it, if they have changed anything.
var tidy = step{pass: simplify, ifStale: true, then: sweep[:]}

var sweep = [...]step{{pass: deadCode}, {pass: cleanCFG}}

// A step is a pass, and what to run next if it changed anything.
type step struct {
	pass    passID
	ifStale bool // only if something was added or changed since the simplifier ran
	then    []step
}

type passID uint8

const (
	input passID = iota
	minimal
	promote
	simplify
	deadCode
	cleanCFG
	joinTests
	tailRecursion
	wholeModule
	constantStatics
	specialize
	parameters
	inlineRequired
	inlineSmall
	inlineOthers
	inlineOnce
	inlineRecursive
	inlinePartly
	mergeFunctions
	inferEffects
	resolveQueries
	parallelize
	threadJumps
	constants
	ranges
	switchTables
	deadStores
	interchange
	partialRedundancy
	rotate
	hoist
	unrollFully
	promoteInLoops
	unswitch
	idioms
	deleteLoops
	vectorizeShort
	vectorize
	vectorizeStraight
	vectorVariant
	inductions
	exitTests
	unroll
	expand
	ifConvert
	mergeAccesses
	splitExits
	sink
	delayCounters
	tailCalls
	mergeTails
	copying
	backEnd
	legalize
	selection
	allocate
	arrange
	emit
	assemble
	numPasses
)

// A pass is a transformation, or a stage that is only timed or switched.
type pass struct {
	name string
	flag string // empty if it cannot be turned off
	on   levelSet
	run  any // one of the forms that worker.run knows
	help string
}

var passes = [numPasses]pass{
	input:             {name: "input"},
	minimal:           {"minimal", "", always, opt.Minimal, ""},
	promote:           {"promote", "tree-sra", fromO1, opt.Promote, "Keep local variables and their members in registers"},
	simplify:          {"simplify", "tree-fre", fromO1, opt.Simplify, "Fold constants, apply identities, and reuse values and loads"},
	deadCode:          {"dead-code", "tree-dce", fromO1, opt.DeadCode, "Remove code whose results are unused"},
	cleanCFG:          {"clean-cfg", "clean-cfg", fromO1, opt.CleanCFG, "Remove empty and unreachable blocks, and join the others"},
	joinTests:         {"join-tests", "if-conversion", fromO1, opt.JoinTests, ""},
	tailRecursion:     {"tail-recursion", "optimize-sibling-calls", fromO2, flow.TailRecursion, "Turn calls that end a function into jumps and loops"},
	wholeModule:       {name: "whole-module"},
	constantStatics:   {"constant-statics", "ipa-reference", fromO1, nil, "Find the static variables that no pointer reaches, or nothing writes"},
	specialize:        {"specialize", "ipa-cp-clone", 1 << O3, nil, "Copy a function for the constant arguments of some of its calls"},
	parameters:        {"parameters", "ipa-cp", fromO2, nil, "Remove constant and unused parameters of static functions"},
	inlineRequired:    {"always-inline", "", always, (*ipo.Inliner).Required, ""},
	inlineSmall:       {"inline", "inline-small-functions", fromO1, (*ipo.Inliner).ByBenefit, "Inline small functions"},
	inlineOthers:      {"inline-others", "inline-functions", forSpeed, nil, "Let inlining grow the code also for functions not declared inline"},
	inlineOnce:        {"inline-once", "inline-functions-called-once", fromO1, (*ipo.Inliner).CalledOnce, "Inline static functions that are called once"},
	inlineRecursive:   {"inline-recursive", "inline-recursive", forSpeed, (*ipo.Inliner).Recursive, "Inline a small recursive function into itself a few times"},
	inlinePartly:      {"inline-partly", "partial-inlining", 1 << O3, (*ipo.Inliner).Partial, "Inline the test by which a function returns early"},
	mergeFunctions:    {"merge-functions", "ipa-icf", forSize, nil, "Let identical functions share their code"},
	inferEffects:      {"infer-effects", "ipa-pure-const", fromO1, (*ipo.Inliner).Annotate, "Find the functions that change no memory or never return"},
	resolveQueries:    {"resolve-queries", "", always, opt.ResolveQueries, ""},
	parallelize:       {"parallelize", "", fromO1, loop.Parallelize, ""},
	threadJumps:       {"thread-jumps", "thread-jumps", fromO1, flow.ThreadJumps, "Bypass a test on the paths that decide it"},
	constants:         {"constants", "tree-ccp", fromO1, flow.Constants, "Find the variables that a loop only seems to change"},
	ranges:            {"ranges", "tree-vrp", fromO2, flow.Ranges, "Use the ranges of integers to fold tests and cheapen operations"},
	switchTables:      {"switch-tables", "tree-switch-conversion", fromO2, opt.SwitchTables, "Turn a switch that picks constants into a table"},
	deadStores:        {"dead-stores", "tree-dse", fromO1, opt.DeadStores, "Remove stores that nothing reads"},
	interchange:       {"interchange", "loop-interchange", forSpeed, loop.Interchange, "Exchange nested loops so that the inner one walks memory in order"},
	partialRedundancy: {"partial-redundancy", "tree-pre", fromO2, opt.PartialRedundancy, "Reuse values that some paths have computed"},
	rotate:            {"rotate", "tree-loop-optimize", fromO1, loop.Rotate, "Optimize loops, first moving each one's test to its end"},
	hoist:             {"hoist", "move-loop-invariants", fromO1, loop.Hoist, "Move out of a loop what it does not change"},
	unrollFully:       {"unroll-fully", "peel-loops", fromO1, loop.UnrollFully, "Replace a loop of a few iterations by copies of its body"},
	promoteInLoops:    {"promote-in-loops", "move-loop-stores", fromO1, loop.Promote, "Keep memory in a register while a loop runs"},
	unswitch:          {"unswitch", "unswitch-loops", 1 << O3, loop.Unswitch, "Copy a loop for each outcome of a test that it does not change"},
	idioms:            {"idioms", "tree-loop-distribute-patterns", fromO2, loop.Idioms, "Turn loops that fill or copy memory into library calls"},
	deleteLoops:       {"delete-loops", "tree-scev-cprop", fromO1, loop.Delete, "Compute a loop's results directly, and remove a loop that does nothing else"},
	vectorizeShort:    {"vectorize-short", "tree-loop-vectorize", forSpeed, loop.VectorizeShort, ""},
	vectorize:         {"vectorize", "tree-loop-vectorize", forSpeed, loop.Vectorize, "Run several iterations of a loop at once, with vector instructions"},
	vectorizeStraight: {"vectorize-straight", "tree-slp-vectorize", forSpeed, loop.VectorizeStraight, "Join alike statements into one with vector instructions"},
	vectorVariant:     {"vector-variant", "vector-variants", 1 << O3, nil, "Give a function with vector loops a copy for AVX2, chosen as it runs"},
	inductions:        {"inductions", "ivopts", fromO1, loop.Inductions, "Widen counters and replace multiplications by running sums"},
	exitTests:         {"exit-tests", "ivopts", fromO1, loop.ExitTests, ""},
	unroll:            {"unroll", "unroll-loops", 0, loop.Unroll, "Repeat the body of a small loop to test its end less often"},
	expand:            {"expand", "expand-operations", fromO1, opt.Expand, "Replace division by constants and short copies with cheaper code"},
	ifConvert:         {"if-convert", "if-conversion", fromO1, opt.IfConvert, "Replace short branches by selects"},
	mergeAccesses:     {"merge-accesses", "store-merging", fromO2, opt.MergeAccesses, "Join adjacent loads and stores"},
	splitExits:        {"split-exits", "tree-sink", fromO1, loop.SplitExits, ""},
	sink:              {"sink", "tree-sink", fromO1, opt.Sink, "Move computations to the paths that need them"},
	delayCounters:     {"delay-counters", "ivopts", fromO1, loop.DelayCounters, ""},
	tailCalls:         {"tail-calls", "optimize-sibling-calls", fromO2, flow.TailCalls, ""},
	mergeTails:        {"merge-tails", "crossjumping", forSize, nil, "Let blocks that end alike share that code"},
	copying:           {name: "copy"},
	backEnd:           {name: "back-end"},
	legalize:          {name: "legalize"},
	selection:         {name: "select"},
	allocate:          {name: "allocate"},
	arrange:           {name: "arrange"},
	emit:              {name: "emit"},
	assemble:          {name: "assemble"},
}
