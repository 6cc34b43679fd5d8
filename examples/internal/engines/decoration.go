package engines

func podDecoration() family { return family{} }
