// What the levels and switches mean.

package compile

import "lucc/internal/opt/ipo"

// A levelSet has a bit for each Level.
type levelSet uint8

const (
	forSpeed levelSet = 1<<O2 | 1<<O3
	forSize  levelSet = 1<<Os | 1<<Oz
	fromO2            = forSpeed | forSize
	fromO1            = fromO2 | 1<<O1
	always            = fromO1 | 1<<O0
)

// noInlining names the switch that stops all inlining but always_inline.
const noInlining = "inline"

// allVectors names the switch that stands for those of both vectorizers, where they are not given.
const allVectors = "tree-vectorize"

// Flags lists the switches, in the order in which their passes first run.
func Flags() []Flag {
	flags := []Flag{
		{Name: noInlining, Help: "Inline functions other than always_inline ones", levels: fromO1},
		{Name: allVectors, Help: "Set the default of -ftree-loop-vectorize and -ftree-slp-vectorize", levels: forSpeed},
	}
	for id := range passes {
		if p := &passes[id]; p.help != "" {
			flags = append(flags, Flag{Name: p.flag, Help: p.help, levels: p.on})
		}
	}
	return flags
}

// PassNames lists the names that Options.DumpAfter and Result.Times use.
func PassNames() []string {
	names := make([]string, len(passes))
	for id := range passes {
		names[id] = passes[id].name
	}
	return names
}

// IsOn reports whether the options enable the flag. At O0 no switch does.
func (flag Flag) IsOn(options *Options) bool {
	on := flag.levels&(1<<options.Level) != 0
	if flag.Name == passes[vectorize].flag || flag.Name == passes[vectorizeStraight].flag {
		on = Flag{Name: allVectors, levels: flag.levels}.IsOn(options)
	}
	for _, s := range options.Switches {
		if s.Name == flag.Name && flag.Name != "" && options.Level != O0 {
			on = s.On
		}
	}
	return on
}

func (id passID) isEnabled(options *Options) bool {
	inlines := id == inlineSmall || id == inlineOnce || id == inlineRecursive || id == inlinePartly
	if inlines && !(Flag{Name: noInlining, levels: fromO1}).IsOn(options) {
		return false
	}
	return Flag{Name: passes[id].flag, levels: passes[id].on}.IsOn(options)
}

func (c *compilation) inlinePolicy() ipo.Policy {
	policy := [...]ipo.Policy{
		O1: {Limit: 4, InlineLimit: 15},
		O2: {Limit: 10, InlineLimit: 40},
		O3: {Limit: 30, InlineLimit: 100},
		Os: {},
		Oz: {},
	}[c.options.Level]
	switch {
	case !c.enabled[inlineOthers]:
		policy.Limit = 0
	case policy.Limit == 0:
		policy.Limit = 4
	}
	if limit := c.options.InlineLimit; limit > 0 {
		policy = ipo.Policy{Limit: min(policy.Limit, limit), InlineLimit: limit}
	}
	return policy
}
