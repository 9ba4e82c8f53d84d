"""SQL that a model or a client wrote, run where it can harm nothing."""
