"""Knowledge bases: their versions, drafts, review and editors."""
