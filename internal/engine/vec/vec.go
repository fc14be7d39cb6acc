// Package vec holds the float32 kernels that training runs on: matrix
// products, element-wise functions, the sampler and optimizer steps, and
// normal draws.
package vec

// KernelSet names the kernels in use: "avx512", "avx2" or "portable".
func KernelSet() string { return "portable" }
