"""What the kernels of stages are written with."""
