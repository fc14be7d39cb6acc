//go:build !amd64

package linalg

var assembled []*kernelSet
