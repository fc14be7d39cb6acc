// Package datasets brings data to the estimators: from the user's own files,
// from published data sets and from simulations with a known truth.
//
// [Read] reads a file as people save it and returns a [Table], which shows every
// guess that was made. [Table.Data] gives its columns their roles:
//
//	table, err := datasets.Read(ctx, "trial.csv", datasets.ReadConfig{})
//	...
//	data, err := table.Data(datasets.Columns{Response: "sbp", Exclude: []string{"id"}})
//
// [Load] returns a published data set by name, with its usual roles and its
// credit. [SimulateNetwork], [SimulateInteraction] and [SimulateNoise] draw the
// examples of Liang (2024), An Introduction to Stochastic Deep Learning.
package datasets
