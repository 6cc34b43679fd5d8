package main

import (
	"bytes"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/plan"
)

// podDecoder decodes the pods of a JSON list. A list is sorted by name, so a pod's text mostly
// repeats that of the pod before it. A value that stands there in the same place, byte for byte,
// is shared with that pod. [plan.Decode] gets the rest of the text, with null for each such value,
// so nothing goes unchecked.
type podDecoder struct {
	// last is the last pod that had no fault, and lastValue its text.
	last      corev1.Pod
	lastValue *jsonValue
	fields    map[reflect.Type]map[string]*reflect.StructField
	// jsonCopier gathers the text for [plan.Decode].
	jsonCopier
}

// jsonValue is the text of a value, and the fields or items in it. A repeated value is
// the same pointer as in the pod before.
type jsonValue struct {
	text  []byte
	parts []jsonPart
}

// jsonPart is the field of a struct, or else the item of a list at an index.
type jsonPart struct {
	field *reflect.StructField
	index int
	value *jsonValue
}

func newPodDecoder() *podDecoder {
	return &podDecoder{fields: map[reflect.Type]map[string]*reflect.StructField{}}
}

// next returns the object that a text begins with, or nil if there is none or it is cut short.
// The text must stay as it is while the decoder is in use.
func (d *podDecoder) next(text []byte) *jsonValue {
	d.jsonCopier = jsonCopier{rest: text, copied: d.copied[:0]}
	if !d.isAt("{") {
		return nil
	}
	if object := d.scan(reflect.TypeFor[corev1.Pod](), d.lastValue); !d.broken {
		return object
	}
	return nil
}

// decode returns the pod in the object that next has just returned, or nil if it has
// any fault. Its maps, lists and pointers are shared, and must not be changed.
func (d *podDecoder) decode(object *jsonValue) *corev1.Pod {
	pod := &corev1.Pod{}
	if dropped, err := plan.Decode(d.copied, pod); err != nil || len(dropped) > 0 || !utf8.Valid(d.copied) {
		return nil
	}
	share(reflect.ValueOf(pod).Elem(), reflect.ValueOf(&d.last).Elem(), object, d.lastValue)
	d.last, d.lastValue = *pod, object
	return pod
}

// scan reads a value of the given Go type, and copies what is new in it.
func (d *podDecoder) scan(t reflect.Type, last *jsonValue) *jsonValue {
	// A number does not count as repeated, since it may be the start of a longer one.
	if d.isAt(`"{[`) && last != nil && bytes.HasPrefix(d.rest, last.text) {
		d.replace(len(last.text), "null")
		return last
	}
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	value, start := &jsonValue{}, d.rest
	switch {
	case d.isAt("[") && t.Kind() == reflect.Slice:
		d.eachPart(func() {
			item := jsonPart{index: len(value.parts)}
			item.value = d.scan(t.Elem(), last.at(item))
			value.parts = append(value.parts, item)
		})
	case d.isAt("{") && t.Kind() == reflect.Struct:
		fields := d.fieldsOf(t)
		if last != nil {
			value.parts = make([]jsonPart, 0, len(last.parts))
		}
		d.eachPart(func() {
			part := jsonPart{field: fields[string(d.copyKey())]}
			if part.field == nil {
				d.copyValue()
				return
			}
			part.value = d.scan(part.field.Type, last.at(part))
			value.parts = append(value.parts, part)
		})
	default:
		d.copyValue()
	}
	value.text = start[:len(start)-len(d.rest)]
	return value
}

// fieldsOf returns the fields of a struct under their quoted names in JSON.
func (d *podDecoder) fieldsOf(t reflect.Type) map[string]*reflect.StructField {
	if d.fields[t] == nil {
		d.fields[t] = map[string]*reflect.StructField{}
		for _, field := range reflect.VisibleFields(t) {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
				d.fields[t][`"`+name+`"`] = &field
			}
		}
	}
	return d.fields[t]
}

// at returns what this value, which may be nil, has in the place of another's part.
func (v *jsonValue) at(place jsonPart) *jsonValue {
	if v == nil || place.index >= len(v.parts) {
		return nil
	}
	if place.field == nil {
		return v.parts[place.index].value
	}
	if i := slices.IndexFunc(v.parts, func(p jsonPart) bool { return p.field == place.field }); i >= 0 {
		return v.parts[i].value
	}
	return nil
}

// share fills in the repeated values, from the Go value that last was decoded into.
func share(into, from reflect.Value, value, last *jsonValue) {
	if value == last {
		into.Set(from)
		return
	}
	for _, part := range value.parts {
		was := last.at(part)
		if was != nil {
			share(part.in(into), part.in(from), part.value, was)
		}
	}
}

// in returns the part of a struct, of a pointer to one, or of a list.
func (p jsonPart) in(whole reflect.Value) reflect.Value {
	if p.field == nil {
		return whole.Index(p.index)
	}
	return reflect.Indirect(whole).FieldByIndex(p.field.Index)
}
