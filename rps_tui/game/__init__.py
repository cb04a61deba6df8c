"""Moves, cards, outcomes, the session, the simulator and the opponents."""
