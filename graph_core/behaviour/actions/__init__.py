"""Action scripts: what hands do to objects, checked against a scene and compiled to a flat plan."""
