mod graph;
mod solver;
