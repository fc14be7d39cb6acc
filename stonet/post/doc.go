// Package post calibrates a network that was trained elsewhere.
package post
