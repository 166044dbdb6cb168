//! Benchmarks of `wwm-tilt-input`.

fn main() {}
