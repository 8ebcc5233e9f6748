// Attributes, GNU and standard.
//
// Each is checked as it is read and folded into a small value, most into a
// single bit, because the C library's prototypes carry thousands of them.

package sema

import (
	"cmp"
	"strconv"
	"strings"

	"lucc/internal/diag"
	"lucc/internal/front/ast"
	"lucc/internal/source"
)

// maxAlign is the greatest alignment that can be asked for.
const maxAlign = 1 << 28

// Attributes is the combined effect of some attributes.
type Attributes struct {
	flags      ast.DeclFlags
	rare       *ast.Attrs
	align      uint32
	vectorSize uint32
	cleanup    ast.Expr // names the function
	format     ast.Format
	allocSize  [2]uint8
	marks      marks
	modeSize   uint8 // in bytes
	modeClass  byte  // 'I', 'F' or 'C', or 'X' or 'Y' for the extended real and complex modes
}

type marks uint8

const (
	markPacked marks = 1 << iota
	markMayAlias
	markTransparent
	markAlignas
	markFallthrough
)

func (a *Attributes) changesType() bool { return a.vectorSize != 0 || a.modeSize != 0 }

func (a *Attributes) edit() *ast.Attrs {
	if a.rare == nil {
		a.rare = new(ast.Attrs)
	}
	return a.rare
}

// merge adds what b says of a declaration to a.
func (a *Attributes) merge(b *Attributes) {
	if *b == (Attributes{}) {
		return
	}
	a.flags |= b.flags
	a.marks |= b.marks
	a.align = max(a.align, b.align)
	a.cleanup = cmp.Or(a.cleanup, b.cleanup)
	a.format = cmp.Or(a.format, b.format)
	a.allocSize = cmp.Or(a.allocSize, b.allocSize)
	if b.rare != nil {
		mergeAttrs(a.edit(), b.rare)
	}
}

func mergeAttrs(to, from *ast.Attrs) {
	to.Section = cmp.Or(from.Section, to.Section)
	to.Alias = cmp.Or(from.Alias, to.Alias)
	to.IFunc = cmp.Or(from.IFunc, to.IFunc)
	to.Symvers = append(to.Symvers, from.Symvers...)
	to.Target = cmp.Or(from.Target, to.Target)
	to.Optimize = cmp.Or(from.Optimize, to.Optimize)
	to.NoSanitize = joinOptions(to.NoSanitize, from.NoSanitize)
	to.Error = cmp.Or(from.Error, to.Error)
	to.Warning = cmp.Or(from.Warning, to.Warning)
	to.DeprecationMessage = cmp.Or(from.DeprecationMessage, to.DeprecationMessage)
	to.Visibility = cmp.Or(from.Visibility, to.Visibility)
	to.TLSModel = cmp.Or(from.TLSModel, to.TLSModel)
	to.ConstructorPriority = cmp.Or(from.ConstructorPriority, to.ConstructorPriority)
	to.DestructorPriority = cmp.Or(from.DestructorPriority, to.DestructorPriority)
}

// An AttributeForm says how the arguments of an attribute are read.
type AttributeForm uint8

// The forms.
const (
	SkippedArgs AttributeForm = iota // any balanced tokens, which are dropped
	ExprArgs
	WordThenExprArgs // an identifier that is not looked up, then expressions
)

// An Attribute is one attribute as it was written.
type Attribute struct {
	Form AttributeForm
	Word string // for WordThenExprArgs
	Args []ast.Expr

	name string
	pos  source.Pos
	rule attributeRule
}

type attributeRule struct {
	flag    ast.DeclFlags
	mark    marks
	form    AttributeForm
	known   bool
	refused bool // ignoring it would change the program
}

// trimUnderscores turns __name__ into name.
func trimUnderscores(name string) string {
	if len(name) > 4 && strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__") {
		return name[2 : len(name)-2]
	}
	return name
}

// LookupAttribute starts an attribute. The scope is what preceded "::", which is
// "gnu" for one written with __attribute__.
func LookupAttribute(scope, name string, pos source.Pos) Attribute {
	a := Attribute{name: trimUnderscores(name), pos: pos}
	switch trimUnderscores(scope) {
	case "gnu":
		a.rule = gnuAttribute(a.name)
	case "":
		a.rule, _ = standardAttribute(a.name)
	}
	a.Form = a.rule.form
	return a
}

// standardAttribute also returns the value of __has_c_attribute.
func standardAttribute(name string) (attributeRule, int) {
	switch name {
	case "deprecated", "fallthrough":
		return gnuAttribute(name), 201904
	case "maybe_unused":
		return gnuAttribute("unused"), 201904
	case "nodiscard":
		return attributeRule{known: true, flag: noDiscard}, 202003
	case "noreturn", "_Noreturn":
		return gnuAttribute("noreturn"), 202202
	case "unsequenced", "reproducible":
		return attributeRule{known: true}, 202207
	}
	return attributeRule{}, 0
}

func gnuAttribute(name string) attributeRule {
	rule := attributeRule{known: true, flag: attributeFlag(name)}
	switch name {
	case "packed":
		rule.mark = markPacked
	case "may_alias":
		rule.mark = markMayAlias
	case "transparent_union":
		rule.mark = markTransparent
	case "fallthrough":
		rule.mark = markFallthrough
	case "mode", "format":
		rule.form = WordThenExprArgs
	case "aligned", "vector_size", "section", "alias", "weakref", "ifunc", "symver", "target", "optimize",
		"error", "warning", "deprecated", "unavailable", "visibility", "tls_model", "constructor", "destructor",
		"cleanup", "alloc_size", "no_sanitize":
		rule.form = ExprArgs
	case "nonnull", "access", "alloc_align", "assume_aligned", "format_arg", "sentinel", "nonstring",
		"designated_init", "externally_visible", "no_icf", "no_reorder", "no_split_stack", "no_stack_limit",
		"no_sanitize_thread", "no_sanitize_coverage", "no_profile_instrument_function", "warn_if_not_aligned",
		"warn_unused", "sysv_abi", "gcc_struct", "cdecl", "stdcall", "fastcall", "regparm", "simd", "tainted_args":
		// These only permit an optimization or a warning, or ask for the default.
	case "ms_abi", "ms_struct", "scalar_storage_order", "interrupt", "no_caller_saved_registers",
		"force_align_arg_pointer", "zero_call_used_regs", "patchable_function_entry", "copy":
		return attributeRule{refused: true}
	default:
		rule.known = rule.flag != 0
	}
	return rule
}

var attributeFlags = [...]struct {
	name string
	flag ast.DeclFlags
}{
	// The commonest come first.
	{"nothrow", ast.NoThrow}, {"leaf", ast.Leaf}, {"nonnull", 0}, {"const", ast.ConstFunc}, {"pure", ast.Pure},
	{"warn_unused_result", ast.WarnUnusedResult}, {"access", 0}, {"malloc", ast.Malloc},
	{"always_inline", ast.AlwaysInline}, {"gnu_inline", ast.GNUInline}, {"artificial", ast.Artificial},
	{"noreturn", ast.NoReturn}, {"unused", ast.Unused}, {"used", ast.Used}, {"retain", ast.Retain},
	{"weak", ast.Weak}, {"weakref", ast.WeakRef}, {"deprecated", ast.Deprecated}, {"unavailable", unavailable},
	{"returns_twice", ast.ReturnsTwice}, {"noinline", ast.NoInline}, {"noclone", ast.NoClone},
	{"noipa", ast.NoIPA | ast.NoInline | ast.NoClone}, {"flatten", ast.Flatten}, {"cold", ast.Cold}, {"hot", ast.Hot},
	{"returns_nonnull", ast.ReturnsNonNull}, {"constructor", ast.Constructor}, {"destructor", ast.Destructor},
	{"naked", ast.Naked}, {"no_instrument_function", ast.NoInstrument}, {"no_stack_protector", ast.NoStackProtector},
	{"stack_protect", ast.StackProtect}, {"no_sanitize_address", ast.NoSanitizeAddress},
	{"no_address_safety_analysis", ast.NoSanitizeAddress}, {"no_sanitize_undefined", ast.NoSanitizeUndefined},
	{"common", ast.Common}, {"nocommon", ast.NoCommon}, {"noplt", ast.NoPLT},
}

func attributeFlag(name string) ast.DeclFlags {
	for i := range attributeFlags {
		if attributeFlags[i].name == name {
			return attributeFlags[i].flag
		}
	}
	return 0
}

// AddAttribute checks a and adds its effect to attrs. It does not keep a.Args.
func (c *Checker) AddAttribute(attrs *Attributes, a *Attribute, hasArgs bool) {
	switch {
	case a.rule.refused:
		c.errorf(a.pos, "attribute '%s' is not supported", a.name)
	case !a.rule.known:
		c.warnf(diag.Attributes, a.pos, "unknown attribute '%s' ignored", a.name)
	case a.rule.mark == markFallthrough:
		c.AllowFallthrough()
	case a.rule.flag == ast.Malloc && hasArgs:
		// This form only names the deallocator.
	default:
		attrs.flags |= a.rule.flag
		attrs.marks |= a.rule.mark
		if a.Form != SkippedArgs {
			c.attributeArguments(attrs, a)
		}
	}
}

func (c *Checker) attributeArguments(attrs *Attributes, a *Attribute) {
	switch a.name {
	case "aligned":
		align := uint32(c.u.Model.MaxAlign)
		if len(a.Args) > 0 {
			align = c.alignment(a.Args[0])
		}
		attrs.align = max(attrs.align, align)
	case "vector_size":
		attrs.vectorSize = uint32(c.intArgument(a, 0, 1, 1<<16))
	case "mode":
		c.setMode(attrs, a)
	case "format":
		attrs.format = ast.Format{String: uint8(c.intArgument(a, 0, 1, 255)), FirstArg: uint8(c.intArgument(a, 1, 0, 255))}
		switch strings.TrimPrefix(trimUnderscores(a.Word), "gnu_") {
		case "printf":
			attrs.format.Style = ast.PrintfFormat
		case "scanf":
			attrs.format.Style = ast.ScanfFormat
		}
	case "alloc_size":
		for i := range min(len(a.Args), 2) {
			attrs.allocSize[i] = uint8(c.intArgument(a, i, 0, 255))
		}
	case "cleanup":
		if len(a.Args) != 1 || c.u.Expr(a.Args[0]).Op != ast.DeclRef || c.kindOf(a.Args[0]) != ast.KindFunc {
			c.errorf(a.pos, "the argument of 'cleanup' must name a function")
			return
		}
		attrs.cleanup = a.Args[0]
	case "constructor", "destructor":
		if len(a.Args) == 0 {
			return
		}
		// Zero means the default, so the reserved priority 0 becomes the next one.
		priority := uint16(max(c.intArgument(a, 0, 0, 65535), 1))
		if a.name == "constructor" {
			attrs.edit().ConstructorPriority = priority
		} else {
			attrs.edit().DestructorPriority = priority
		}
	case "deprecated", "unavailable", "weakref":
		if len(a.Args) > 0 {
			c.textAttribute(attrs, a)
		}
	default:
		c.textAttribute(attrs, a)
	}
}

func (c *Checker) textAttribute(attrs *Attributes, a *Attribute) {
	var parts []string
	for _, arg := range a.Args {
		if n := c.u.Expr(arg); n.Op == ast.StringLit {
			parts = append(parts, c.Text(arg))
		} else if n.Op == ast.IntConst && a.name == "optimize" {
			parts = append(parts, "O"+strconv.FormatInt(n.Int(), 10))
		}
	}
	if len(parts) == 0 || len(parts) != len(a.Args) {
		c.errorf(a.pos, "attribute '%s' needs a string", a.name)
		return
	}
	text, rare := strings.Join(parts, ","), attrs.edit()
	switch a.name {
	case "section":
		rare.Section = text
	case "alias", "weakref":
		rare.Alias = text
	case "ifunc":
		rare.IFunc = text
	case "symver":
		rare.Symvers = append(rare.Symvers, parts...)
	case "target":
		rare.Target = joinOptions(rare.Target, text)
	case "optimize":
		rare.Optimize = joinOptions(rare.Optimize, text)
	case "error":
		rare.Error = text
	case "warning":
		rare.Warning = text
	case "deprecated", "unavailable":
		rare.DeprecationMessage = text
	case "visibility":
		rare.Visibility = c.visibility(text, a.pos)
	case "tls_model":
		rare.TLSModel = ast.TLSModel(c.choice(text, a.pos, "global-dynamic", "local-dynamic", "initial-exec", "local-exec"))
	case "no_sanitize":
		if strings.Contains(text, "address") {
			attrs.flags |= ast.NoSanitizeAddress
		}
		rare.NoSanitize = joinOptions(rare.NoSanitize, text)
	}
}

func joinOptions(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + "," + b
}

func (c *Checker) visibility(text string, pos source.Pos) ast.Visibility {
	return ast.Visibility(c.choice(text, pos, "default", "protected", "hidden", "internal"))
}

// choice returns the place of text among the choices, from 1.
func (c *Checker) choice(text string, pos source.Pos, choices ...string) int {
	for i, choice := range choices {
		if text == choice {
			return i + 1
		}
	}
	c.errorf(pos, "'%s' is not one of %s", text, strings.Join(choices, ", "))
	return 0
}

func (c *Checker) intArgument(a *Attribute, i int, low, high int64) int64 {
	if i >= len(a.Args) {
		c.errorf(a.pos, "too few arguments for attribute '%s'", a.name)
		return 0
	}
	return c.intInRange(a.Args[i], "the argument of an attribute", low, high)
}

func (c *Checker) alignment(e ast.Expr) uint32 {
	align := c.intInRange(e, "an alignment", 1, maxAlign)
	if align&(align-1) != 0 {
		c.reject(c.u.Expr(e).Pos, e, "alignment %d is not a power of 2", align)
		return 0
	}
	return uint32(align)
}

// setMode decodes a machine mode such as SI, DF or V4SF.
func (c *Checker) setMode(attrs *Attributes, a *Attribute) {
	mode, lanes := trimUnderscores(a.Word), 0
	if len(mode) > 3 && mode[0] == 'V' {
		lanes, _ = strconv.Atoi(mode[1 : len(mode)-2])
		mode = mode[len(mode)-2:]
	}
	switch mode {
	case "byte":
		attrs.modeSize, attrs.modeClass = 1, 'I'
	case "word", "pointer", "unwind_word":
		attrs.modeSize, attrs.modeClass = uint8(c.u.Model.PointerSize), 'I'
	case "XF":
		attrs.modeSize, attrs.modeClass = 16, 'X'
	case "XC":
		attrs.modeSize, attrs.modeClass = 16, 'Y'
	case "QI", "HI", "SI", "DI", "TI", "HF", "SF", "DF", "TF", "HC", "SC", "DC", "TC":
		attrs.modeSize, attrs.modeClass = 1<<strings.IndexByte("QHSDT", mode[0]), mode[1]
	default:
		c.errorf(a.pos, "unknown machine mode '%s'", a.Word)
	}
	if lanes > 0 && lanes <= 64 {
		attrs.vectorSize = uint32(lanes) * uint32(attrs.modeSize)
	}
}

// Features answers the preprocessor's questions about the checker.
type Features struct{}

// HasAttribute answers __has_attribute, or __has_c_attribute if standard is set.
func (Features) HasAttribute(scope, name string, standard bool) int {
	if _, date := standardAttribute(name); date != 0 && scope == "" {
		return date
	}
	if (scope == "gnu" || scope == "" && !standard) && gnuAttribute(name).known {
		return 1
	}
	return 0
}

// HasBuiltin answers __has_builtin.
func (Features) HasBuiltin(name string) bool {
	_, special := findBuiltin(name)
	signature, _ := librarySignature(strings.TrimPrefix(name, builtinPrefix))
	return special || signature != ""
}
