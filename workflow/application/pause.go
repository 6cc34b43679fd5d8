package application

import oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"

// isPaused takes any value but "false" for a pause, so that no slip lets a run go on.
func isPaused(app *oam.Application) bool {
	value, set := app.Annotations[oam.PausedAnnotation]
	return set && value != "false"
}
