"""Playing a clip on another skeleton than its own, and mirroring it."""
