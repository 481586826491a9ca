//! Formulas, automata and the provers of grundy.
