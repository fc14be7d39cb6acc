// Package modular joins two networks by a latent layer that a third variable
// observes with noise: the modular StoNet of Liang (2024, Eq. 20),
//
//	Y₁ = μ₁(X) + e₁,   Y = μ₂(Y₁) + e₂,   Z = Y₁ + e₃.
//
// X, Z and Y are observed, such as a cell line's mutations, its gene expression
// and its response to a drug. Z tells the first module what to learn, which a few
// values of Y cannot, and it need not be there when the model predicts.
//
// [Fit] trains a [Model]. [Compare] and [CrossValidate] set it beside plain
// networks from X, from Z and from both, as Figures 10 and 11 do.
package modular
