"""What tests of several apps share."""

PASSWORD = "plover-lantern-quay-71"
CAST = {
    "viewer": "viewer",
    "auditor": "auditor",
    "analyst": "analyst",
    "colleague": "analyst",
    "admin": "admin",
}
