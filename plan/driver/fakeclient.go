package driver

import (
	"errors"
	"reflect"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// errNoFakeStatus is no refusal, so that Run returns it and the test fails.
var errNoFakeStatus = errors.New("the fake client has no status subresource for this kind; build it with WithStatusSubresource")

// emptyMapper is the REST mapper of controller-runtime's fake client, unless that is given one.
var emptyMapper = meta.NewDefaultRESTMapper([]schema.GroupVersion{})

// isFake reports whether the client is such a fake. It stores any kind, although its mapper
// knows none. It takes no field selector, and gives objects no UID.
func (t *target) isFake() bool { return reflect.DeepEqual(t.client.RESTMapper(), emptyMapper) }
