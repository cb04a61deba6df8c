"""What a class is told: verdicts, summaries and studies."""
