"""Statistics and page helpers, for the plugins that show results."""
