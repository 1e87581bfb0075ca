"""What each pass mark would do to each group, and how well the score predicts."""
