package ipo

import "lucc/ir"

type estimator struct{}

func (e *estimator) foldedSize(_ *ir.Func, _ ir.Value, callee *Function) int { return callee.size }
