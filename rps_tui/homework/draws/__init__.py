"""Reads the file of draws that a student's own sampler saved."""
