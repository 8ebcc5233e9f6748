// From settings to the options of the front end.

package driver

import (
	"os"
	"slices"
	"strconv"

	"lucc/cc"
	"lucc/ir"
)

func (b *build) frontOptions() *cc.Options {
	opts := &cc.Options{
		Common:         b.on(keyCommon),
		Freestanding:   b.freestanding(),
		NoBuiltin:      b.noBuiltin(),
		NoBuiltinNames: b.values(keyNoBuiltinName),
		GNU89Inline:    b.gnu89Inline(),
		ShortEnums:     b.on(keyShortEnums),
		MSExtensions:   b.on(keyMSExtensions),
		CodeOptions:    b.codeOptions(),
	}
	if b.on(keyPackStruct) {
		size, _ := strconv.Atoi(b.last(keyPackStruct).value)
		opts.PackStruct = max(size, 1)
	}
	return opts
}

func (b *build) noBuiltin() bool { return b.off(keyBuiltin) || b.freestanding() && !b.on(keyBuiltin) }

func (b *build) codeOptions() cc.CodeOptions {
	opts := cc.CodeOptions{
		Target:           b.target,
		Features:         b.features,
		Optimize:         b.level > 0,
		Traits:           b.traits(),
		Exceptions:       b.on(keyExceptions),
		Debug:            b.debugInfo(),
		Wrapv:            b.wraps(),
		WrapPointers:     b.on(keyWrapPointers) || b.wraps() && b.last(keyWrap).name == "-fstrict-overflow",
		NoStrictAliasing: b.off(keyStrictAliasing) || b.level < 2 && !b.on(keyStrictAliasing),
		NoMathErrno:      b.noMathErrno(),
		FloatFlags:       b.floatFlags(),
		NoInterposition:  b.off(keyInterposition),
	}
	if level, executable := b.pic(); level == 0 {
		opts.Relocation = cc.NoPIC
	} else if !executable {
		opts.Relocation = cc.PIC
	}
	opts.Sanitize, _ = b.sanitize() // already checked
	switch b.last(keyAutoInit).value {
	case "zero":
		opts.AutoInit = cc.ZeroInit
	case "pattern":
		opts.AutoInit = cc.PatternInit
	}
	visibilities := []string{ir.Hidden: "hidden", ir.Protected: "protected", ir.InternalVisibility: "internal"}
	opts.Visibility = ir.Visibility(max(0, slices.Index(visibilities, b.last(keyVisibility).value)))
	models := []string{ir.GlobalDynamic: "global-dynamic", ir.LocalDynamic: "local-dynamic", ir.InitialExec: "initial-exec", ir.LocalExec: "local-exec"}
	opts.TLSModel = ir.TLSModel(slices.Index(models, b.last(keyTLSModel).value))
	return opts
}

// debugInfo returns what -g records of the compilation itself, or nil.
func (b *build) debugInfo() *ir.Debug {
	if level, _ := b.debugLevel(); level == 0 {
		return nil
	}
	directory, err := os.Getwd()
	if err != nil {
		directory = "."
	}
	mapPath := func(path string) string { return b.mapPath(path, "-fdebug-prefix-map=") }
	return &ir.Debug{Producer: "lucc " + Version, Directory: directory, MapPath: mapPath}
}

func (b *build) traits() (traits ir.Traits) {
	addIf := func(condition bool, trait ir.Traits) {
		if condition {
			traits |= trait
		}
	}
	addIf(b.off(keyNullChecks), ir.NullIsValid)
	addIf(b.on(keyRoundingMath), ir.RoundingMath)
	addIf(b.on(keyTrappingMath), ir.TrappingMath)
	addIf(b.noBuiltin() || b.on(keyNoBuiltinName) || b.off(keyLoopCalls), ir.NoLibrary)
	addIf(b.forSize, ir.OptimizeSize)
	addIf(b.keepsFramePointer(), ir.KeepFramePointer)
	if protector := b.last(keyStackProtector); protector.on {
		addIf(protector.name == "-fstack-protector", ir.ProtectStack)
		addIf(protector.name == "-fstack-protector-strong", ir.ProtectStackStrong)
		addIf(protector.name == "-fstack-protector-all", ir.ProtectStackAlways)
	}
	return traits
}

// floatFlags returns the departures from IEEE 754 that are allowed.
func (b *build) floatFlags() (flags ir.Flags) {
	if b.last(keyOptimize).value == "fast" {
		flags = ir.FastMath
	}
	for _, given := range b.settings[keyFloat] {
		var these ir.Flags
		switch given.name {
		case "-ffast-math":
			these = ir.FastMath
		case "-funsafe-math-optimizations":
			these = ir.Reassociate | ir.Reciprocal | ir.NoSignedZero
		case "-fassociative-math":
			these = ir.Reassociate
		case "-freciprocal-math":
			these = ir.Reciprocal
		case "-ffinite-math-only":
			these = ir.Finite
		case "-ffp-contract=":
			these, given.on = ir.Contract, given.value == "fast"
		case "-fsigned-zeros":
			these, given.on = ir.NoSignedZero, !given.on
		}
		if flags &^= these; given.on {
			flags |= these
		}
	}
	return flags
}

func (b *build) fastMath() bool { return b.floatFlags()|ir.Contract == ir.FastMath }

func (b *build) noMathErrno() bool {
	return b.off(keyMathErrno) || b.fastMath() && !b.on(keyMathErrno)
}

func (b *build) keepsFramePointer() bool {
	return b.off(keyOmitFramePointer) || b.level == 0 && !b.on(keyOmitFramePointer)
}
