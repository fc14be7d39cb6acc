// Package kstonet is the kernel-expanded StoNet.
package kstonet
