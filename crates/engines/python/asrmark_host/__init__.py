"""Holds one model for asrmark. Clocks, retries and the journal stay with asrmark."""
