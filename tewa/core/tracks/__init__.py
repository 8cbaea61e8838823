"""Track files in, cleaned tracks out."""
