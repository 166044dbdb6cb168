//! Benchmarks of `wwm-netproto`.

fn main() {}
