"""Playing agents on many episodes, and keeping and reporting the results."""
