"""The orchestrator, which judges, and the executors, which carry out."""
