//! Who is called when: turns, retries, pacing and clocks.
