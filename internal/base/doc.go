// Package base holds the few small types and functions that every layer uses. It and
// the packages below it import nothing else of this module.
package base
