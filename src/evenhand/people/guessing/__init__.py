"""What a file seems to hold. A guess is only ever a suggestion or a caution."""
