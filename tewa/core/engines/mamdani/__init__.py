"""See the document model."""
