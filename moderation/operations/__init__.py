"""What an operator needs: status, metrics, backup and restore."""
