//! Benchmarks of `wwm-maze-core`.

fn main() {}
