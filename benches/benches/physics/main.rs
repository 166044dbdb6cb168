//! Benchmarks of `wwm-physics`.

fn main() {}
