"""Recording the preview, and exporting recordings and clips."""
