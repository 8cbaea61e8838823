"""What tests of several apps share."""

PASSWORD = "plover-lantern-quay-71"
