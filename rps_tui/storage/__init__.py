"""Session files and score sheets: the only place that reads users' files."""
