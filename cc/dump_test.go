package cc

import (
	"strings"
	"testing"

	"lucc/internal/front/ast"
)

func TestNamesFollowTheTree(t *testing.T) {
	exprs, stmts := strings.Fields(exprNames), strings.Fields(stmtNames)
	if len(exprs) != int(ast.InitListExpr)+1 || exprs[ast.Add] != "Add" || len(stmts) != int(ast.StmtAsm)+1 {
		t.Error("the names of nodes are out of step with package ast")
	}
}
