"""Rules for age, sex, family, origin and religion."""
