"""Speed measurements. They are not part of the package."""
