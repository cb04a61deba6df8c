"""A Bayesian statistics lesson in the terminal."""

__version__ = "4.0.0"
