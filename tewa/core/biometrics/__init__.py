"""Doddington profiles (Lai and others 2017): how a biometric matcher errs on each subject."""
