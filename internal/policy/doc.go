// Package policy holds the tests of the repository as a whole: the direction of
// imports, and the record of the public API in api.txt.
package policy
