"""What every rule works with: lines, cuts, and the text under revision."""
