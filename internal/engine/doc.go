// Package engine is the training core: one network type, one imputation step
// and two trainers.
//
// A StoNet (Liang, 2024, Eq. 2) is a chain of regressions
//
//	Y₁ = b₁ + W₁x + e₁,   Yᵢ = bᵢ + Wᵢψ(Yᵢ₋₁) + eᵢ,   eᵢ ~ N(0, sᵢI),
//
// in which only the last Y is observed. Given the latent Yᵢ, each layer is an
// ordinary regression, so both trainers alternate between imputing the latents
// and improving the weights: IRO (iro.go) refits every regression, and adaptive
// SGHMC (sghmc.go) takes one gradient step. The imputation has two forms, in
// sampler_noise.go and sampler_literal.go. With no imputation the second trainer
// is plain back-propagation.
//
// A Network rests in float64. Training copies it to float32 and works on blocks
// of rows, each with its own random stream, and sums in a fixed order, so the
// number of workers never changes a result.
package engine
