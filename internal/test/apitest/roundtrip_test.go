package apitest

import (
	"testing"

	"github.com/stretchr/testify/assert"

	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

func TestOnlyKubernetesFieldsMayBeNewerThanACRD(t *testing.T) {
	for path, want := range map[string]bool{
		"spec.template.spec.containers[0].image":    true,
		"spec.volumeClaimTemplates[1].status.phase": true,
		"spec.template":                 false,
		"spec.template.metadata.labels": false,
		"spec.scaleStrategy.context":    false,
	} {
		assert.Equal(t, want, declaredByKubernetes(&kusion.CollaSet{}, path), path)
	}
}
