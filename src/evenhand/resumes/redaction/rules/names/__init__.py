"""Rules for the applicant's name and other people's."""
