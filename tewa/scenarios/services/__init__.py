"""Every change to scenarios and assets: each checks the role and records an audit event."""
