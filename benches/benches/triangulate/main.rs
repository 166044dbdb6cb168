//! Benchmarks of `wwm-triangulate`.

fn main() {}
