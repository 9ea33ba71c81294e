"""Rule sets that are copied in from other repositories, at a pinned commit."""
