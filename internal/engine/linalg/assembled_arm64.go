package linalg

var assembled = []*kernelSet{&neon}
