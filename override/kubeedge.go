package override

import kubeedge "github.com/kubeplan/kubeplan/types/kubeedge/v1alpha1"

// FromKubeEdge returns the rule that makes a target's edits in KubeEdge's order:
// replicas, image, command, args, env, resources.
func FromKubeEdge(name string, overriders kubeedge.Overriders) Rule {
	var list []Overrider
	if overriders.Replicas != nil {
		list = append(list, Replicas{Value: *overriders.Replicas})
	}
	for _, o := range overriders.ImageOverriders {
		image := Image{Component: Component(o.Component), Operator: Operator(o.Operator), Value: o.Value}
		if o.Predicate != nil {
			image.Path = o.Predicate.Path
		}
		list = append(list, image)
	}
	for _, o := range overriders.CommandOverriders {
		list = append(list, Command{ContainerName: o.ContainerName, Operator: Operator(o.Operator), Value: o.Value})
	}
	for _, o := range overriders.ArgsOverriders {
		list = append(list, Args{ContainerName: o.ContainerName, Operator: Operator(o.Operator), Value: o.Value})
	}
	for _, o := range overriders.EnvOverriders {
		list = append(list, Env{ContainerName: o.ContainerName, Operator: Operator(o.Operator), Value: o.Value})
	}
	for _, o := range overriders.ResourcesOverriders {
		list = append(list, Resources{ContainerName: o.ContainerName, Value: o.Value})
	}
	return Rule{Name: name, Overriders: list}
}
