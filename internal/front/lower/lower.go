// Package lower turns a checked translation unit into IR.
package lower
