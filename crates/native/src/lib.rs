//! Machine code for integer rules, fused with the table loop.
