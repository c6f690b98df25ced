"""The inspector: forms made from the declarations of nodes, variables and assets."""
