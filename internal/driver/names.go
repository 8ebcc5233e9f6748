// Names of gcc's that lucc accepts without acting on them.

package driver

// tuningFlags are the -f options that cannot change what a correct program
// does. Each is accepted with and without "no-".
const tuningFlags = `
aggressive-loop-optimizations align-functions align-functions= align-jumps align-jumps= align-labels align-labels=
align-loops align-loops= allocation-dce allow-store-data-races auto-inc-dec bit-tests branch-count-reg
branch-probabilities caller-saves canonical-system-headers code-hoisting combine-stack-adjustments compare-elim
conserve-stack cprop-registers crossjumping cse-follow-jumps cx-fortran-rules cx-limited-range dce
debug-types-section defer-pop delayed-branch delete-dead-exceptions devirtualize devirtualize-speculatively
diagnostics-show-labels diagnostics-show-line-numbers diagnostics-show-location= diagnostics-show-option
diagnostics-urls= dse dwarf2-cfi-asm early-inlining eliminate-unused-debug-symbols eliminate-unused-debug-types
excess-precision= expensive-optimizations extended-identifiers fat-lto-objects finite-loops float-store
fold-simple-inlines force-addr forward-propagate fp-int-builtin-inexact function-cse gcse gcse-after-reload gcse-las
gcse-lm gcse-sm gnu-unique graphite graphite-identity guess-branch-probability hoist-adjacent-loads ident
if-conversion if-conversion2 indirect-inlining inline-atomics inline-functions inline-functions-called-once
inline-small-functions ipa-bit-cp ipa-cp ipa-cp-clone ipa-icf ipa-icf-functions ipa-icf-variables ipa-modref
ipa-profile ipa-pta ipa-pure-const ipa-ra ipa-reference ipa-reference-addressable ipa-sra ipa-stack-alignment
ipa-strict-aliasing ipa-vrp ira-algorithm= ira-hoist-pressure ira-loop-pressure ira-region= ira-share-save-slots
ira-share-spill-slots isolate-erroneous-paths-attribute isolate-erroneous-paths-dereference ivopts jump-tables
keep-gc-roots-live keep-static-consts lax-vector-conversions lifetime-dse lifetime-dse= limit-function-alignment
live-range-shrinkage loop-interchange loop-nest-optimize loop-parallelize-all loop-unroll-and-jam lra-remat
lto-compression-level= lto-partition= merge-all-constants merge-constants message-length= modulo-sched
modulo-sched-allow-regmoves move-loop-invariants move-loop-stores threadsafe-statics nothrow-opt openmp-simd
optimize-sibling-calls optimize-strlen partial-inlining pch-deps pch-preprocess peel-loops peephole peephole2
permissive predictive-commoning prefetch-loop-arrays printf-return-value profile-correction profile-partial-training
profile-reorder-functions random-seed= record-gcc-switches ree rename-registers reorder-blocks
reorder-blocks-algorithm= reorder-blocks-and-partition reorder-functions rerun-cse-after-loop
reschedule-modulo-scheduled-loops rtti sched-critical-path-heuristic
sched-dep-count-heuristic sched-group-heuristic sched-interblock sched-last-insn-heuristic sched-pressure
sched-rank-heuristic sched-spec sched-spec-insn-heuristic sched-spec-load sched-spec-load-dangerous
sched-stalled-insns sched-stalled-insns-dep sched-stalled-insns-dep= sched-stalled-insns= sched2-use-superblocks
schedule-fusion schedule-insns schedule-insns2 section-anchors sel-sched-pipelining sel-sched-pipelining-outer-loops
sel-sched-reschedule-pipelined selective-scheduling selective-scheduling2 show-column shrink-wrap
shrink-wrap-separate simd-cost-model= split-ivs-in-unroller split-loops split-paths
split-wide-types split-wide-types-early ssa-backprop ssa-phiopt stdarg-opt store-merging
strength-reduce strict-enums tabstop= thread-jumps toplevel-reorder tracer track-macro-expansion
track-macro-expansion= tree-bit-ccp tree-builtin-call-dce tree-ccp tree-ch tree-coalesce-vars
tree-copy-prop tree-cselim tree-dce tree-dominator-opts tree-dse tree-forwprop tree-fre tree-loop-distribution
tree-loop-if-convert tree-loop-im tree-loop-ivcanon tree-loop-optimize tree-loop-vectorize tree-lrs
tree-partial-pre tree-phiprop tree-pre tree-pta tree-reassoc tree-scev-cprop tree-sink
tree-slp-vectorize tree-slsr tree-sra tree-switch-conversion tree-tail-merge tree-ter tree-vectorize tree-vrp
unconstrained-commons unroll-all-loops unroll-completely-grow-size unroll-loops unswitch-loops use-linker-plugin
var-tracking var-tracking-assignments var-tracking-assignments-toggle var-tracking-uninit
variable-expansion-in-unroller vect-cost-model= verbose-asm version-loops-for-strides visibility-inlines-hidden vpt
web whole-program working-directory
`

// gccWarnings are the names that may follow -W. Package diag has those that lucc gives.
const gccWarnings = `
NSObject-attribute abi abi-tag abi= absolute-value address address-of-packed-member aggregate-return
aggressive-loop-optimizations aligned-new= alloc-size-larger-than alloc-size-larger-than= alloc-zero alloca
alloca-larger-than alloca-larger-than= analyzer-double-fclose analyzer-double-free
analyzer-exposure-through-output-file analyzer-file-leak analyzer-free-of-non-heap analyzer-malloc-leak
analyzer-mismatching-deallocation analyzer-null-argument analyzer-null-dereference analyzer-possible-null-argument
analyzer-possible-null-dereference analyzer-shift-count-negative analyzer-shift-count-overflow
analyzer-stale-setjmp-buffer analyzer-tainted-allocation-size analyzer-tainted-array-index analyzer-tainted-divisor
analyzer-tainted-offset analyzer-tainted-size analyzer-too-complex analyzer-unsafe-call-within-signal-handler
analyzer-use-after-free analyzer-use-of-pointer-in-stale-stack-frame analyzer-use-of-uninitialized-value
analyzer-write-to-const analyzer-write-to-string-literal arith-conversion array-bounds array-bounds= array-compare
array-parameter array-parameter= attribute-alias attribute-alias= attribute-warning attributes bad-function-cast
bidi-chars bidi-chars= bool-compare bool-operation builtin-declaration-mismatch builtin-macro-redefined c++-compat
c++0x-compat c++11-compat c++11-extensions c++14-compat c++14-extensions c++17-compat c++17-extensions c++1z-compat
c++20-compat c++20-extensions c++23-extensions c++2a-compat c11-c2x-compat c90-c99-compat c99-c11-compat
cannot-profile cast-align cast-align= cast-function-type cast-qual catch-value catch-value= char-subscripts chkp
class-conversion class-memaccess clobbered comma-subscript comment comments conditionally-supported conversion
conversion-null coverage-invalid-line-number cpp ctad-maybe-unsupported ctor-dtor-privacy
dangling-else dangling-pointer dangling-pointer= date-time declaration-after-statement delete-incomplete
delete-non-virtual-dtor deprecated deprecated-copy deprecated-copy-dtor deprecated-declarations
deprecated-enum-enum-conversion deprecated-enum-float-conversion designated-init disabled-optimization
discarded-array-qualifiers discarded-qualifiers div-by-zero double-promotion duplicate-decl-specifier
duplicated-branches duplicated-cond effc++ empty-body endif-labels enum-compare enum-conversion exceptions
expansion-to-defined extra-semi float-conversion float-equal format format-contains-nul format-diag
format-extra-args format-nonliteral format-overflow format-overflow= format-security format-signedness
format-truncation format-truncation= format-y2k format-zero-length format= frame-address frame-larger-than
frame-larger-than= free-nonheap-object hsa if-not-aligned ignored-attributes ignored-qualifiers implicit
implicit-fallthrough implicit-fallthrough= implicit-function-declaration implicit-int import inaccessible-base
incompatible-pointer-types infinite-recursion inherited-variadic-ctor init-list-lifetime init-self inline
int-conversion int-in-bool-context int-to-pointer-cast interference-size invalid-imported-macros
invalid-memory-model invalid-offsetof invalid-pch jump-misses-init larger-than larger-than= literal-suffix
logical-not-parentheses logical-op long-long lto-type-mismatch main maybe-uninitialized memset-elt-size
memset-transposed-args misleading-indentation mismatched-dealloc mismatched-new-delete mismatched-tags
missing-attributes missing-braces missing-declarations missing-field-initializers missing-format-attribute
missing-include-dirs missing-noreturn missing-parameter-type missing-prototypes missing-requires
missing-template-keyword multichar multiple-inheritance multistatement-macros namespaces narrowing nested-externs
noexcept noexcept-type non-template-friend non-virtual-dtor nonnull nonnull-compare normalized normalized=
null-dereference odr old-style-cast old-style-declaration old-style-definition openacc-parallelism openmp-simd
overflow overlength-strings overloaded-virtual override-init override-init-side-effects packed
packed-bitfield-compat packed-not-aligned padded parentheses pedantic pessimizing-move placement-new placement-new=
pmf-conversions pointer-arith pointer-compare pointer-sign pointer-to-int-cast pragmas prio-ctor-dtor psabi
range-loop-construct redundant-decls redundant-move redundant-tags register reorder restrict return-local-addr
return-type scalar-storage-order sequence-point shadow shadow-compatible-local shadow-local shadow=
shift-count-negative shift-count-overflow shift-negative-value shift-overflow shift-overflow= sign-compare
sign-conversion sign-promo sized-deallocation sizeof-array-argument sizeof-array-div sizeof-pointer-div
sizeof-pointer-memaccess stack-protector stack-usage stack-usage= strict-aliasing strict-aliasing=
strict-null-sentinel strict-overflow strict-overflow= strict-prototypes string-compare stringop-overflow
stringop-overflow= stringop-overread stringop-truncation subobject-linkage suggest-attribute= suggest-final-methods
suggest-final-types suggest-override switch switch-bool switch-default switch-enum switch-outside-range
switch-unreachable sync-nand synth tautological-compare templates terminate traditional traditional-conversion
trampolines trigraphs trivial-auto-var-init tsan type-limits undef uninitialized unknown-pragmas unreachable-code
unsafe-loop-optimizations unsuffixed-float-constants unused unused-but-set-parameter unused-but-set-variable
unused-const-variable unused-const-variable= unused-function unused-label unused-local-typedefs unused-macros
unused-result unused-value unused-variable use-after-free use-after-free= useless-cast varargs variadic-macros
vector-operation-performance vexing-parse virtual-inheritance virtual-move-assign vla vla-larger-than
vla-larger-than= vla-parameter volatile volatile-register-var write-strings zero-as-null-pointer-constant
zero-length-bounds
`
