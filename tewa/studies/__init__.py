"""Rule learning and Doddington profiles, as stored studies."""
