package threeway

//go:generate go test -run TestShapesFollowTheGoTypes -update

// shape is what the Go type of a built-in kind does to zero values, by JSON key.
// A key that it lacks is stored as it is given.
//
// The shapes are generated from k8s.io/api, since importing all of its groups would
// add some twenty packages to every engine.
type shape map[string]field

// anyKey stands for every key of a Go map.
const anyKey = "*"

type field struct {
	// dropsZero says that the server stores "", 0, false, [] or {} here as nothing.
	// It keeps them behind a pointer, where they mean something else than absence.
	dropsZero bool
	// shape names the shape of the value, or of the items of a list.
	shape string
}

func shapeOf(manifest map[string]any) shape {
	apiVersion, _ := manifest["apiVersion"].(string)
	kind, _ := manifest["kind"].(string)
	if builtIn, ok := shapes[apiVersion+"."+kind]; ok {
		return builtIn
	}
	// Every kind's metadata passes through a Go type.
	return shape{"metadata": {shape: "meta/v1.ObjectMeta"}}
}

func (s shape) field(key string) field {
	if f, ok := s[key]; ok {
		return f
	}
	return s[anyKey]
}

func isZero(value any) bool {
	switch value := value.(type) {
	case map[string]any:
		return len(value) == 0
	case []any:
		return len(value) == 0
	}
	return value == "" || value == false || Equal(value, int64(0))
}
