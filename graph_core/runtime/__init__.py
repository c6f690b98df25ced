"""Programs, their state, and the kernels that step them."""
