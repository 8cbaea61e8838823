"""Reading results: ranking, comparison and quality against truth."""
