//go:build !linux

package driver

func prepareHeap(int64) {}
