"""Reports: runs read from their folders, drawn as curves, and put on a page."""
