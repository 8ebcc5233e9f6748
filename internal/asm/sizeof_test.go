package asm

import (
	"reflect"
	"testing"
)

func hasPointers(t reflect.Type) bool {
	if t.Kind() != reflect.Struct {
		return t.Kind() > reflect.Complex128
	}
	for field := range t.Fields() {
		if hasPointers(field.Type) {
			return true
		}
	}
	return false
}

// A large object has hundreds of thousands of each of these.
func TestSizes(t *testing.T) {
	for typ, want := range map[reflect.Type]uintptr{
		reflect.TypeFor[event]():     24,
		reflect.TypeFor[fragment]():  32,
		reflect.TypeFor[reference](): 32,
		reflect.TypeFor[place]():     12,
		reflect.TypeFor[frameStep](): 24,
		reflect.TypeFor[lineRow]():   24,
	} {
		if typ.Size() != want || hasPointers(typ) {
			t.Errorf("%v is %d bytes, want %d and no pointers", typ, typ.Size(), want)
		}
	}
}
