// Package analysis derives facts from a function without changing it.
//
// Each analysis is a struct whose zero value is ready and whose Compute
// method reuses its storage. The results describe the function as it was
// then; a pass that changes it computes them again.
package analysis
