"""A Bayesian statistics lesson in the terminal."""

__version__ = "3.0.0"
