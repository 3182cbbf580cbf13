"""The Data Cleaning environment. `openenv push` needs this file; the code is in data_cleaning_env."""
