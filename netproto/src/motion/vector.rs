//! The little vector arithmetic that motion needs, on plain arrays.

use std::array::from_fn;

pub(crate) fn length(vector: [f32; 3]) -> f32 {
    vector.iter().map(|part| part * part).sum::<f32>().sqrt()
}

pub(crate) fn sum(a: [f32; 3], b: [f32; 3]) -> [f32; 3] {
    from_fn(|i| a[i] + b[i])
}

pub(crate) fn difference(a: [f32; 3], b: [f32; 3]) -> [f32; 3] {
    from_fn(|i| a[i] - b[i])
}

pub(crate) fn lerp(from: [f32; 3], to: [f32; 3], t: f32) -> [f32; 3] {
    from_fn(|i| from[i] + (to[i] - from[i]) * t)
}
