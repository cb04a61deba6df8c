"""What changes during a lesson: the game being logged, the class, the choice of prior."""
