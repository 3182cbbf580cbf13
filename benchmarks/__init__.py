"""Speed and load benchmarks. Run `python -m benchmarks` from the project's root."""
