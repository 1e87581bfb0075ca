"""Rules for where the applicant lives and how to reach them."""
