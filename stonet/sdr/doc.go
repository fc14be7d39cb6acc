// Package sdr reduces the dimension of predictors.
package sdr
