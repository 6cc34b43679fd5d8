package engines

func kubeVela() family { return family{} }
