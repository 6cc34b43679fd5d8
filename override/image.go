package override

import (
	"errors"
	"fmt"
	"strconv"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/apirules/editcheck"
	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/internal/kube/imageref"
)

// Component is a part of an image, [registry/]repository[:tag][@digest].
type Component string

// The components. Tag covers the digest too.
const (
	Registry   Component = "Registry"
	Repository Component = "Repository"
	Tag        Component = "Tag"
)

// Image edits one component of images, and normalises nothing. Add appends to the
// component, with no separator. Only an edit of the Tag drops a digest. An image
// that is invalid, before or after, is a failure.
type Image struct {
	_ base.Room
	// Path is a JSON Pointer to one image, in an object of any kind. Empty means
	// the image of every container.
	Path      string
	Component Component
	Operator  Operator
	// Value is ignored by Remove. To replace the Tag, give a tag, a digest or tag@digest.
	Value string
}

func (o Image) compile(path *field.Path) (string, action, field.ErrorList) {
	errs := editcheck.Image(path, o.Component, o.Operator, o.Value)
	if o.Path != "" {
		target := checked(o.Path)
		return "image", func(e *Editor) (bool, error) {
			return e.editText(target, func(text string) (string, error) { return o.rewrite(e, text) })
		}, append(errs, editcheck.Pointer(path.Child("path"), o.Path)...)
	}
	return "image", func(e *Editor) (bool, error) {
		return e.editContainers("", func(container map[string]any) (bool, error) {
			old, isText := container["image"].(string)
			if !isText {
				return false, errors.New("image is missing, or is not a string")
			}
			text, err := o.rewrite(e, old)
			e.work += len(old) + len(text)
			container["image"] = text
			return text != old, err
		})
	}, errs
}

func (o Image) rewrite(e *Editor, text string) (string, error) {
	image, err := imageref.Parse(text)
	if err != nil {
		return "", fmt.Errorf("the image %s is invalid: %w", e.quote(text), err)
	}
	switch {
	case o.Component == Registry:
		image.Registry = o.edited(image.Registry)
	case o.Component == Repository:
		image.Repository = o.edited(image.Repository)
	case o.Operator == Replace:
		image.Tag, image.Digest, _ = imageref.ParseVersion(o.Value)
	case o.Operator == Add && image.Tag == "" && image.Digest != "":
		e.Warn(ReasonTagSkipped, "leaves %s as it is: it has a digest, and no tag to add to", e.quote(text))
	case o.Operator == Add && !imageref.IsTag(image.Tag+o.Value):
		e.Warn(ReasonTagSkipped, "leaves %s as it is: the tag would be invalid", e.quote(text))
	default:
		image.Tag, image.Digest = o.edited(image.Tag), ""
	}
	result := image.String()
	if _, err := imageref.Parse(result); err != nil {
		return "", fmt.Errorf("the image %s would become %s: %w", e.quote(text), e.quote(result), err)
	}
	return result, nil
}

func (o Image) edited(component string) string {
	switch o.Operator {
	case Add:
		return component + o.Value
	case Replace:
		return o.Value
	}
	return ""
}

// quote words a value of the object for a message.
func (e *Editor) quote(text string) string {
	const longest = 512
	if e.object.GetKind() == "Secret" || len(text) > longest {
		return "(not shown)"
	}
	return strconv.Quote(text)
}
