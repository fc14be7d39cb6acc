package vec

// supported lists the kernel sets, fastest first. Every arm64 processor that Go runs on has NEON.
func supported() []*kernelSet { return []*kernelSet{&neon, &portable} }
