"""What hands do to things: choosing a grasp, a way for the wrist and a place to stand, and looking first."""
