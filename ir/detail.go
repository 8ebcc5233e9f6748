// Details: what does not fit in an instruction. They are immutable once an
// instruction holds them, so copies of the instruction share them.

package ir

// A Signature gives the scalars that really pass in a call. The front end has
// already split small aggregates and widened small integers as the target's
// ABI asks, so each plain parameter takes the next register of its class, or
// else the next stack slot.
type Signature struct {
	Params   []Parameter // of a call: one for every argument, variadic ones too
	Results  []Type
	Variadic bool
	Named    int // if Variadic, how many of Params come before the "..."
}

// A Parameter describes one argument.
type Parameter struct {
	Type        Type
	Role        Role
	Restrict    bool  // in the call, its memory is reached through no other pointer
	Size, Align int64 // of the memory behind a Copied or ResultAddress pointer
}

// A Role says what a parameter is for.
type Role uint8

// The roles.
const (
	Plain         Role = iota
	Copied             // a pointer to memory that the call copies among the stack arguments
	ResultAddress      // where the callee puts a result; the target returns it too if its ABI says so
)

// ResultType returns the type of a call with this signature.
func (s *Signature) ResultType() Type { return resultType(s.Results) }

func resultType(results []Type) Type {
	switch len(results) {
	case 0:
		return Void
	case 1:
		return results[0]
	}
	return Tuple
}

// A Passing tells VaArg how an argument was passed. One that came in several
// registers is put together in the scratch memory.
type Passing struct {
	Pieces      []Piece // none if it is always on the stack
	Size, Align int64
}

// A Piece is the part of an argument that one register holds.
type Piece struct {
	Type   Type
	Offset int64
}

// A Case sends the values from Low to High, inclusive, to a successor of a
// Switch. The bounds are sign-extended like every constant.
type Case struct {
	Low, High int64
	Succ      int
}

// An Assembly is a piece of GNU inline assembly. The instruction has an
// operand for each input and each output in memory, in the order of Operands,
// and a result for each other output.
type Assembly struct {
	Text     string
	Pos      Pos
	Basic    bool         // Text is literal: "%" means nothing
	Volatile bool         // has effects beyond its outputs
	Operands []AsmOperand // outputs, inputs, then the input half of each "+" output
	Clobbers []string
	Labels   []string // of an AsmGoto
}

// An AsmOperand is an operand of inline assembly.
type AsmOperand struct {
	Name       string // for %[name]
	Constraint string // without "=" or "+"; the input half of "+" is the output's number
	Register   string // of a register variable
	Type       Type   // of the value; if InMemory, of the object, or Void
	Output     bool
	InMemory   bool // the instruction's operand is the address
}

// Results returns the types of the outputs that are not in memory.
func (a *Assembly) Results() []Type {
	var results []Type
	for _, operand := range a.Operands {
		if operand.Output && !operand.InMemory {
			results = append(results, operand.Type)
		}
	}
	return results
}

// numArgs returns how many operands the instruction has.
func (a *Assembly) numArgs() int { return len(a.Operands) - len(a.Results()) }

// Symbol returns the symbol of an Addr, or nil for any other value.
func (f *Func) Symbol(v Value) *Symbol {
	if in := &f.insts[v]; in.op == Addr {
		return f.details[in.aux].(*Symbol)
	}
	return nil
}

// Callee returns the function that a Call names, or nil if it is indirect.
func (f *Func) Callee(v Value) *Symbol { return f.Symbol(f.Arg(v, 0)) }

// Signature returns the signature of a Call. In C it may differ from the callee's own.
func (f *Func) Signature(v Value) *Signature { return f.detail(v).(*Signature) }

// Results returns the types that a Call, Asm or AsmGoto yields; for any other value, none.
func (f *Func) Results(v Value) []Type {
	switch f.Op(v) {
	case Call:
		return f.Signature(v).Results
	case Asm, AsmGoto:
		return f.Assembly(v).Results()
	}
	return nil
}

// Passing returns how the argument of a VaArg was passed.
func (f *Func) Passing(v Value) *Passing { return f.detail(v).(*Passing) }

// Assembly returns the text and constraints of an Asm or AsmGoto.
func (f *Func) Assembly(v Value) *Assembly { return f.detail(v).(*Assembly) }

// Cases returns the cases of a Switch, disjoint and in signed order.
func (f *Func) Cases(v Value) []Case { return f.detail(v).([]Case) }

// Lanes returns the source of each lane of a Shuffle, counting through both operands.
func (f *Func) Lanes(v Value) []uint8 { return f.detail(v).([]uint8) }

// SetSignature changes the signature of a Call.
func (f *Func) SetSignature(v Value, sig *Signature) { f.insts[v].aux = f.addDetail(sig) }

// SetCases changes the cases of a Switch.
func (f *Func) SetCases(v Value, cases []Case) { f.insts[v].aux = f.addDetail(cases) }

func (f *Func) detail(v Value) any { return f.details[f.insts[v].aux] }

func (f *Func) addDetail(detail any) uint32 {
	f.details = append(f.details, detail)
	return uint32(len(f.details) - 1)
}
