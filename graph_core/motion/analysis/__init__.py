"""What a clip does, told from its motion alone. `verdict.analyse` gives it all."""
