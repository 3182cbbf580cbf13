"""The subcommands of `data-cleaning`, one module each."""
