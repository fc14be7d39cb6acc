// Package post gives calibrated probabilities or prediction intervals to a
// network that is already trained, here or in any other framework.
//
// Post-StoNet (Liang, 2024) takes the output of the network's last hidden layer
// on rows that the network never saw, and fits a small, penalized StoNet from
// those features to the response. [Fit] does that. [Features] gets the features
// of a *stonet.Model; those of other networks come as a table.
//
// The table may also hold a classifier's logits. They serve the usual
// recalibrations of [Baseline], and an extension of our own, Config.ScaleLogits,
// which keeps the network's labels. [Measure] scores any classifier's probabilities.
package post
