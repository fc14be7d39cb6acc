// Package sdr finds a sufficient dimension reduction: a few features z = f(x) that
// hold what the predictors x say about the response y, so that y ⫫ x | z.
//
// [Fit] learns f, by a StoNet or by one of the methods that it is compared with,
// and [Model.Transform] applies it to any rows. [ChooseDim] helps to choose the
// number of features, and [Compare] ranks methods by how well their features
// predict. [DistanceCorrelation] and [IndependenceTest] measure dependence of any
// shape, such as between features and a known signal.
package sdr
