"""What an engine may read: the geometry of each report and asset, and the cues."""
