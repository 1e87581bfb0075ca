"""A resume as lines, sections, dates and degrees."""
