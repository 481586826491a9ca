//! Canonical forms of partizan games.
