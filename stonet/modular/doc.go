// Package modular joins two networks by an observed latent layer.
package modular
