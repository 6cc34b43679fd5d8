package base

// Room takes no space as a struct's first field, named _, and rules out == and
// literals without keys. A later func, map or slice field then breaks no caller.
type Room [0]func()
