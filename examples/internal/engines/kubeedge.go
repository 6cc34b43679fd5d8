package engines

func kubeEdge() family { return family{} }
