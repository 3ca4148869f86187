"""Where leads settle the comments on which two reviews disagree."""
