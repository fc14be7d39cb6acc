// Package causal estimates the effect of a treatment on an outcome from a table
// of observations.
//
// [ATE] fits the Causal-StoNet of Fang and Liang (2024): one sparse network in
// which the treatment is a visible unit of a middle layer. The part below that
// unit gives each row's propensity, and the whole its mean outcome under each
// arm. The two combine into one doubly robust estimate with its interval.
// Missing covariates are latent variables, imputed as the network trains.
// Config.Method puts the published baselines behind the same call.
//
// No method can check the assumption that all rest on: that the covariates were
// measured before the treatment, and include whatever influences both it and the outcome.
package causal
