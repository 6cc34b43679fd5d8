package engines

func karmadaMembers() family { return family{} }
