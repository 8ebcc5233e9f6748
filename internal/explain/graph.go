package explain

import (
	"fmt"
	"strings"

	"lucc/ir"
)

// Graph returns a function's flow of control as a cluster in Graphviz's language.
func Graph(f *ir.Func) string {
	var order ir.Order
	var history History
	order.Compute(f)
	values, blocks := history.numberValues(f, order.Blocks), make([]int, f.NumBlocks())
	for i, b := range order.Blocks {
		blocks[b] = i
	}
	escaper := strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	name := escaper.Replace(f.Sym.Name)
	var text strings.Builder
	fmt.Fprintf(&text, "subgraph \"cluster_%s\" {\n\tlabel=\"%[1]s\";\n", name)
	for line := range f.Listing(order.Blocks, values, blocks) {
		if line.Value == 0 {
			fmt.Fprintf(&text, "\t\"%s b%d\" [label=\"", name, blocks[line.Block])
		}
		if text.WriteString(escaper.Replace(line.Text) + `\l`); line.Value != f.Last(line.Block) {
			continue
		}
		text.WriteString("\"];\n")
		for _, succ := range f.Succs(line.Block) {
			fmt.Fprintf(&text, "\t\"%s b%d\" -> \"%[1]s b%[3]d\";\n", name, blocks[line.Block], blocks[succ.Block])
		}
	}
	return text.String() + "}\n"
}
