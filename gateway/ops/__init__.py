"""What an operator runs beside a gateway: checks and backups."""
