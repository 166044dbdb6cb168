//! Quaternions as their smallest three components, and blends between them.

use std::f32::consts::FRAC_1_SQRT_2;

pub(crate) const IDENTITY: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

/// The largest component is left out and made positive; the others lie within ±1/√2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct PackedRotation {
    pub(super) largest: u32,
    pub(super) others: [u32; 3],
}

/// The code of zero. Having one keeps the identity exact.
fn middle(bits: u32) -> f32 {
    ((1 << (bits - 1)) - 1) as f32
}

impl PackedRotation {
    pub(super) fn identity(bits: u32) -> Self {
        Self { largest: 3, others: [middle(bits) as u32; 3] }
    }

    pub(super) fn pack(rotation: [f32; 4], bits: u32) -> Self {
        let q = normalize_or_identity(rotation);
        let largest = (0..4).fold(0, |best, i| if q[i].abs() > q[best].abs() { i } else { best });
        let middle = middle(bits);
        let scale = q[largest].signum() * middle / FRAC_1_SQRT_2;
        let code = |i: usize| ((q[(largest + i) % 4] * scale).round().clamp(-middle, middle) + middle) as u32;
        Self { largest: largest as u32, others: [code(1), code(2), code(3)] }
    }

    pub(super) fn unpack(self, bits: u32) -> [f32; 4] {
        let middle = middle(bits);
        let [a, b, c] = self.others.map(|code| (code as f32 - middle) / middle * FRAC_1_SQRT_2);
        let mut q = [(1.0 - a * a - b * b - c * c).max(0.0).sqrt(), a, b, c];
        q.rotate_right(self.largest as usize);
        normalize_or_identity(q)
    }
}

fn dot(a: [f32; 4], b: [f32; 4]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn normalize_or_identity(q: [f32; 4]) -> [f32; 4] {
    let length = dot(q, q).sqrt();
    if length.is_normal() { q.map(|part| part / length) } else { IDENTITY }
}

/// A fast ball turns 100° between frames, where a linear blend would visibly pulse.
pub(crate) fn slerp(from: [f32; 4], to: [f32; 4], t: f32) -> [f32; 4] {
    let cosine = dot(from, to);
    let angle = cosine.abs().min(1.0).acos();
    let (a, b) = if angle < 1e-3 { (1.0 - t, t) } else { (((1.0 - t) * angle).sin(), (t * angle).sin()) };
    normalize_or_identity(std::array::from_fn(|i| a * from[i] + b * cosine.signum() * to[i]))
}

pub(crate) fn inverse([x, y, z, w]: [f32; 4]) -> [f32; 4] {
    [-x, -y, -z, w]
}

/// The rotation by `b` and then by `a`.
pub(crate) fn product([ax, ay, az, aw]: [f32; 4], [bx, by, bz, bw]: [f32; 4]) -> [f32; 4] {
    normalize_or_identity([
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
        aw * bw - ax * bx - ay * by - az * bz,
    ])
}
