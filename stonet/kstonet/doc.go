// Package kstonet fits the kernel-expanded StoNet of Sun and Liang (2022): a
// network whose first hidden layer is a set of support vector regressions,
//
//	Y₁ⱼ = bⱼ + Σₖ βⱼₖ exp(−γ‖x − xₖ‖²) + e,   Yᵢ = bᵢ + Wᵢψ(Yᵢ₋₁) + eᵢ,
//
// where the last Y is the response. With the hidden Yᵢ imputed, every layer is a
// convex problem, so training needs no learning rate and settles in a few epochs.
//
// [Fit] needs no settings, and [Preset] gives the published ones. A [Model]
// predicts, gives prediction intervals and can be saved. The methods that it is
// compared with are KernelRidge, KernelNetwork and DNN in package baseline.
package kstonet
