"""FBX files, binary and ASCII, read by ufbx in a child process."""
