//! Benchmarks of `wwm-render`.

fn main() {}
