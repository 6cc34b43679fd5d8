package check

import (
	"fmt"
	"net/url"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Required accepts any text that is not empty. The hint says what to write.
func Required[T ~string](path *field.Path, value T, hint string) field.ErrorList {
	if value == "" {
		return field.ErrorList{field.Required(path, hint)}
	}
	return nil
}

// RequiredOneOf is [OneOf] for a field that has no default.
func RequiredOneOf[T ~string](path *field.Path, value T, allowed ...T) field.ErrorList {
	if value == "" {
		return field.ErrorList{field.Required(path, fmt.Sprintf("must be one of %q", allowed))}
	}
	return OneOf(path, value, allowed...)
}

// WebhookURL accepts an http or https URL with a host. Its error leaves the value
// out, since a URL may hold a token.
func WebhookURL(path *field.Path, address string) field.ErrorList {
	if u, err := url.Parse(address); err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return field.ErrorList{field.Invalid(path, field.OmitValueType{}, "must be an http or https URL with a host")}
	}
	return nil
}

// Kind accepts the apiVersion and kind under path.
func Kind(path *field.Path, apiVersion, kind string) field.ErrorList {
	errs := Required(path.Child("apiVersion"), apiVersion, "for example apps/v1")
	if version, err := schema.ParseGroupVersion(apiVersion); apiVersion != "" && (err != nil || version.Version == "") {
		errs = append(errs, field.Invalid(path.Child("apiVersion"), apiVersion, "must be a version or group/version, such as apps/v1"))
	}
	return append(errs, Required(path.Child("kind"), kind, "for example Deployment")...)
}
