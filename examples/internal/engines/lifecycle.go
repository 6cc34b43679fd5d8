package engines

func podLifecycle() family { return family{} }
