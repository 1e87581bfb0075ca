"""Each setting, declared once. Its flag, keyword, spec key, help and form field come from that."""
