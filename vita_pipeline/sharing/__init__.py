"""What leaves the home by hand: exports, a summary for a doctor, copies without identifiers."""
