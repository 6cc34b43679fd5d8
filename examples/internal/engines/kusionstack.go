package engines

import (
	"k8s.io/apimachinery/pkg/runtime"

	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

func kusionStack() family {
	return family{
		kinds:   kusion.Kinds(),
		schemes: runtime.NewSchemeBuilder(kusion.AddToScheme),
	}
}
