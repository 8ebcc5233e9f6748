// Package bench times each phase of the compiler, on one thread:
//
//	go test ./bench -bench .
//	go test ./bench -bench Optimize -file /src/sqlite3.c -flags '-DNDEBUG -g'
//
// Without -file it generates a small and a large program. The phases run in a
// warm process, so the figures leave out start-up and the cost of fresh pages.
package bench
