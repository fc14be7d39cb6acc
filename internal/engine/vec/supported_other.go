//go:build !amd64 && !arm64

package vec

// supported lists the kernel sets that this processor can run.
func supported() []*kernelSet { return []*kernelSet{&portable} }
