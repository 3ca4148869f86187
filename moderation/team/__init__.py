"""What a team sets for itself: guidelines, reasons, and rules that keep calm comments."""
