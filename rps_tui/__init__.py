"""A Bayesian statistics lesson in the terminal."""

__version__ = "2.0.0"
