package vec

import "golang.org/x/sys/cpu"

// supported lists the kernel sets that this processor can run, fastest first.
func supported() []*kernelSet {
	switch x86 := &cpu.X86; {
	case !x86.HasAVX2 || !x86.HasFMA:
		return []*kernelSet{&portable}
	case !x86.HasAVX512F || !x86.HasAVX512DQ || !x86.HasAVX512VL:
		return []*kernelSet{&avx2, &portable}
	}
	return []*kernelSet{&avx512, &avx2, &portable}
}
