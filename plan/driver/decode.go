package driver

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	utilcache "k8s.io/apimachinery/pkg/util/cache"
	strictjson "sigs.k8s.io/json"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/internal/base/decode"
	"github.com/kubeplan/kubeplan/plan"
)

// A typed list or watch fails as a whole if one object does not fit its Go type, and only
// for Kubernetes' own kinds does the server rule that out. So all others are fetched
// unstructured, and decoded here one by one.

const (
	// warningsKept and warningLifetime bound the record of the Events about faulty objects.
	warningsKept    = 4096
	warningLifetime = 30 * time.Minute
)

// warned holds a warningKey for each such Event, since every planner and read meets the fault anew.
var warned = utilcache.NewLRUExpireCache(warningsKept)

type warningKey struct {
	uid        types.UID
	generation int64
	message    string
}

// decodedKey names an object in one Go type.
type decodedKey struct {
	gvk             schema.GroupVersionKind
	goType          reflect.Type
	namespace, name string
}

func decodedKeyOf(q plan.Query, obj plan.Object) decodedKey {
	return decodedKey{q.GVK, reflect.TypeOf(q.As), obj.GetNamespace(), obj.GetName()}
}

// needsDecoding reports whether a query asks for a Go type that obj does not have yet.
func needsDecoding(q plan.Query, obj plan.Object) bool {
	return q.As != nil && !isTree(q.As) && isTree(obj)
}

// typed returns a fetched object in the query's Go type, or as it is if it does not fit.
func (c *Connection) typed(t *target, q plan.Query, obj plan.Object) plan.Object {
	if !needsDecoding(q, obj) {
		return obj
	}
	// The cache may trim its objects, so a fresh read takes nothing from it.
	if kept, ok := t.decoded.Load(decodedKeyOf(q, obj)); ok && !q.Fresh {
		if kept := kept.(plan.Object); kept.GetResourceVersion() == obj.GetResourceVersion() {
			return kept
		}
	}
	typed := emptyLike(q.As)
	unknown, err := decodeStrictly(obj, typed)
	if err != nil {
		return c.convertOrWarn(q, obj)
	}
	typed.GetObjectKind().SetGroupVersionKind(q.GVK)
	// A Go type for someone else's kind may leave fields out on purpose.
	if len(unknown) > 0 && slices.ContainsFunc(c.planned, func(kind plan.KindInfo) bool { return kind.GVK == q.GVK }) {
		c.warn(q, obj, plan.ReasonUnknownField, "unknown fields have no effect; correct or remove "+brief.List(unknown))
	}
	return typed
}

// convertOrWarn leaves the last word on a faulty object to [plan.Convert], which lets
// some pass that are being deleted.
func (c *Connection) convertOrWarn(q plan.Query, obj plan.Object) plan.Object {
	typed := emptyLike(q.As)
	if err := plan.Convert(obj, typed, q.GVK); err != nil {
		c.warn(q, obj, plan.ReasonUndecodable, fmt.Sprintf("it cannot be read, and holds what depends on it until it is mended: %v", errors.Unwrap(err)))
		return obj
	}
	return typed
}

func emptyLike(obj plan.Object) plan.Object {
	return reflect.New(reflect.TypeOf(obj).Elem()).Interface().(plan.Object)
}

// decodeStrictly returns the paths of the unknown fields that a user wrote.
func decodeStrictly(from, into plan.Object) (unknown []string, err error) {
	data, err := json.Marshal(from)
	if err != nil {
		return nil, err
	}
	dropped, err := decode.Strict(data, into)
	for _, fault := range dropped {
		var field strictjson.FieldError
		if errors.As(fault, &field) && !strings.HasPrefix(field.FieldPath(), "status.") && !strings.HasPrefix(field.FieldPath(), "metadata.") {
			unknown = append(unknown, field.FieldPath())
		}
	}
	return unknown, err
}

// warn records an Event on a faulty object, unless one says so already.
func (c *Connection) warn(q plan.Query, obj plan.Object, reason plan.Reason, message string) {
	key := warningKey{obj.GetUID(), obj.GetGeneration(), message}
	if _, done := warned.Get(key); done || c.options.Recorder == nil || q.Cluster != "" {
		return
	}
	warned.Add(key, nil, warningLifetime)
	ref := plan.Ref{GVK: q.GVK, Namespace: obj.GetNamespace(), Name: obj.GetName()}
	c.options.Recorder.Event(referenceTo(ref, obj), corev1.EventTypeWarning, string(reason), brief.Message(message))
}
