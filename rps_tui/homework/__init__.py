"""Setting a game for each student, and marking the draws that they hand in."""
