// Package grow keeps exported structs open to new fields.
package grow

// Room, as a struct's first field and named _, takes no space and rules out == and
// literals without keys. A later func, map or slice field then breaks no caller.
type Room [0]func()
