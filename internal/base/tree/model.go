package tree

import "slices"

// Shape is what a pointer needs to know of a node's type.
type Shape int

// The shapes.
const (
	Scalar Shape = iota
	Null
	Map
	List
)

// Model is one way to hold a document in memory, as nodes of type N. Its methods
// are called only with nodes of the right shape, and with indexes in range.
type Model[N any] interface {
	Shape(node N) Shape

	NewMap() N
	Field(node N, key string) (value N, found bool)
	SetField(node N, key string, value N)
	DeleteField(node N, key string)

	Len(list N) int
	Item(list N, index int) N
	SetItem(list N, index int, value N)
	// InsertItem and DeleteItem return the list, which may be a new one.
	InsertItem(list N, index int, value N) N
	DeleteItem(list N, index int) N
}

// JSON returns the model of decoded JSON: map[string]any, []any and scalars.
func JSON() Model[any] { return decoded{} }

type decoded struct{}

func (decoded) Shape(node any) Shape {
	switch node.(type) {
	case nil:
		return Null
	case map[string]any:
		return Map
	case []any:
		return List
	}
	return Scalar
}

func (decoded) Field(node any, key string) (any, bool) {
	value, found := node.(map[string]any)[key]
	return value, found
}

func (decoded) NewMap() any                              { return map[string]any{} }
func (decoded) SetField(node any, key string, value any) { node.(map[string]any)[key] = value }
func (decoded) DeleteField(node any, key string)         { delete(node.(map[string]any), key) }
func (decoded) Len(list any) int                         { return len(list.([]any)) }
func (decoded) Item(list any, i int) any                 { return list.([]any)[i] }
func (decoded) SetItem(list any, i int, value any)       { list.([]any)[i] = value }
func (decoded) InsertItem(list any, i int, value any) any {
	return slices.Insert(list.([]any), i, value)
}
func (decoded) DeleteItem(list any, i int) any { return slices.Delete(list.([]any), i, i+1) }
