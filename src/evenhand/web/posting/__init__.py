"""What every form gets with no script: one action for a double-click, and nothing typed lost."""
