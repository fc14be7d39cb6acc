//go:build !amd64 && !arm64

package linalg

var assembled []*kernelSet
