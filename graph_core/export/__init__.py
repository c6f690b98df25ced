"""Taking a graph's motion, its clips or its files out of Kinetree."""
