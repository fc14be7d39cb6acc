package linalg

var assembled = []*kernelSet{&avx512, &avx2}
