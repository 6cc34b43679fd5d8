package engines

func nodeOps() family { return family{} }
