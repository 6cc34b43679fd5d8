package engines

func kubeVelaDefinitions() family { return family{} }
