"""What a character is asked to do, as BML or as an action script. It drives a graph, and never writes a pose."""
