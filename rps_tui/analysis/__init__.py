"""What is said about one game: its verdict, summaries of its posterior, and checks on them."""
