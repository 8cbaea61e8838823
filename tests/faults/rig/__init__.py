"""An app that is added to real workers, to make faults strike at a known moment."""
