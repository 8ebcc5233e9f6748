// The meaning of the language, as a walk over the tree.
//
// Arithmetic wraps. x/0 is 0 and x%0 is x. A function that reaches its end returns 0.

package main

import (
	"bufio"
	"fmt"
	"io"
)

type frame struct {
	output    *bufio.Writer
	variables []int64
}

func interpret(p *program, output io.Writer) error {
	buffered := bufio.NewWriter(output)
	call(p.main, nil, buffered)
	return buffered.Flush()
}

func call(f *function, args []int64, output *bufio.Writer) int64 {
	fr := frame{output, make([]int64, f.variables)}
	copy(fr.variables, args)
	result, _ := fr.run(f.body)
	return result
}

func (fr frame) run(body []*statement) (result int64, returned bool) {
	for i := 0; i < len(body) && !returned; i++ {
		s := body[i]
		switch value := fr.evaluate(s.value); s.kind {
		case "=":
			fr.variables[s.variable] = value
		case "print":
			_, _ = fmt.Fprintln(fr.output, value) // Flush reports a failure
		case "return":
			return value, true
		case "if":
			chosen := s.body
			if value == 0 {
				chosen = s.otherwise
			}
			result, returned = fr.run(chosen)
		case "while":
			for ; value != 0; value = fr.evaluate(s.value) {
				if result, returned = fr.run(s.body); returned {
					break
				}
			}
		}
	}
	return result, returned
}

func (fr frame) evaluate(e *expression) int64 {
	var operands []int64
	for _, operand := range e.operands {
		operands = append(operands, fr.evaluate(operand))
	}
	switch e.op {
	case "number":
		return e.number
	case "variable":
		return fr.variables[e.variable]
	case "call":
		return call(e.callee, operands, fr.output)
	}
	return apply(e.op, operands[0], operands[1])
}

func apply(op string, x, y int64) int64 {
	switch {
	case op == "+":
		return x + y
	case op == "-":
		return x - y
	case op == "*":
		return x * y
	case op == "/" && y != 0:
		return x / y
	case op == "%":
		return x - y*apply("/", x, y)
	case op == "==" && x == y, op == "!=" && x != y, op == "<" && x < y, op == ">" && x > y:
		return 1
	}
	return 0
}
