"""Which jobs look alike. Nothing here changes a mark, or reaches a student's page."""
