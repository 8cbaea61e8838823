"""Background work. The job's row owns its state; the broker only wakes workers."""
