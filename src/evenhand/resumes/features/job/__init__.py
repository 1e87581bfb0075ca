"""The skills that a job asks for, and finding them in a resume."""
