"""Results as terminal text, JSON or HTML."""
