package engines

func karmada() family { return family{} }
