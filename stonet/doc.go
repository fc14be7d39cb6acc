// Package stonet fits stochastic neural networks (StoNets) to tables, selects
// their inputs and gives prediction intervals.
//
// A StoNet adds Gaussian noise to what feeds each hidden unit:
//
//	Y₁ = b₁ + W₁x + e₁,   Yᵢ = bᵢ + Wᵢψ(Yᵢ₋₁) + eᵢ,   eᵢ ~ N(0, σᵢ²I),
//
// where the last Y is the response. The hidden Yᵢ become latent variables, and
// once they are imputed the network is a chain of ordinary regressions. So the
// Lasso can select its connections, and Eve's law carries the variance of a
// prediction from layer to layer. Predictions come from the noise-free network.
//
// Start with [Fit], which needs no settings. [Train] is one run of one trainer,
// and [FitPath] shows how the inputs leave as the penalty rises. Inputs and
// responses are standardized inside, and results come back in the user's units.
// On one version and processor, one seed gives one result, whatever the number
// of workers.
//
// The method is due to Faming Liang, Yan Sun and Siqi Liang. Equation and figure
// numbers are those of F. Liang, "An Introduction to Stochastic Deep Learning" (2024).
package stonet
