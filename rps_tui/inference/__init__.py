"""Priors, exact posteriors, samplers and diagnostics: arrays in, arrays out."""
