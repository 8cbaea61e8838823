"""Methods side by side on one scenario: against each other, the truth and analysts."""
