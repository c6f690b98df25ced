"""From raw takes to a locomotion graph. `making.make_graph` is the way in."""
