//! Tells a team which speech recogniser to use, with numbers they can defend.
