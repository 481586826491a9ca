mod graph;
mod loopy;
mod solver;
