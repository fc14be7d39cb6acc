// Package causal estimates treatment effects.
package causal
