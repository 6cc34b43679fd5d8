package wake

import (
	"reflect"

	"github.com/kubeplan/kubeplan/plan"
)

// change is the two versions of an object, of which one may be nil.
type change struct {
	versions [2]plan.Object
	// converted holds them in other Go types, so that many queries share one conversion.
	converted map[reflect.Type][2]plan.Object
}

func (c *change) wakes(q plan.Query) bool {
	if q.Wakes == nil {
		return true
	}
	versions := c.as(q)
	return q.Wakes(versions[0], versions[1])
}

// as leaves a version that does not fit the query's Go type as it is.
func (c *change) as(q plan.Query) [2]plan.Object {
	goType := reflect.TypeOf(q.As)
	if versions, done := c.converted[goType]; done {
		return versions
	}
	versions := c.versions
	for i, version := range versions {
		if version == nil || q.As == nil || reflect.TypeOf(version) == goType {
			continue
		}
		typed := reflect.New(goType.Elem()).Interface().(plan.Object)
		if plan.Convert(version, typed, q.GVK) == nil {
			versions[i] = typed
		}
	}
	if c.converted == nil {
		c.converted = map[reflect.Type][2]plan.Object{}
	}
	c.converted[goType] = versions
	return versions
}
