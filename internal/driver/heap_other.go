//go:build !linux

package driver

func reserveHugePages[Room any]() {}
