//! The outlines that are measured: simple, counter-clockwise, with exactly the vertices asked for.

use std::f64::consts::TAU;

pub(crate) type Ring = Vec<[f64; 2]>;

/// A number from 0 to 1 that depends only on its arguments.
fn noise(seed: usize, index: usize) -> f64 {
    let mix = |bits: u64| (bits ^ bits >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mix(mix(mix((seed as u64) << 32 | (index as u64 + 1)))) >> 11) as f64 / (1u64 << 53) as f64
}

/// Columns of whole pixels whose tops and bottoms step up and down, like a traced block of a page.
pub(crate) fn rectilinear(vertices: usize, seed: usize) -> Ring {
    let columns = [vertices / 4, vertices / 2 - vertices / 4];
    let width = 24.0 * columns[1] as f64;
    let mut ring = Ring::new();
    for (side, columns) in columns.into_iter().enumerate() {
        let mut x = 0.0;
        for column in 0..columns {
            let roll = |which| noise(seed, 4 * column + 2 * side + which);
            // Odd and even heights alternate, so that every step is a corner.
            let y = 20.0 + 2.0 * (30.0 * roll(0)).floor() + (column % 2) as f64;
            let end = if column + 1 == columns {
                width
            } else {
                24.0 * column as f64 + 14.0 + (20.0 * roll(1)).floor()
            };
            ring.extend([x, end].map(|x| if side == 0 { [x, -y] } else { [width - x, y] }));
            x = end;
        }
    }
    ring
}

/// A smooth blob with a few bays.
pub(crate) fn rounded(vertices: usize, seed: usize) -> Ring {
    let point = |index| {
        let angle = TAU * index as f64 / vertices as f64;
        let wave = |lobes: usize| (lobes as f64 * angle + TAU * noise(seed, lobes)).sin();
        let radius = 400.0 + 70.0 * wave(2) + 60.0 * wave(3) + 40.0 * wave(7);
        [radius * angle.cos(), radius * angle.sin()]
    };
    (0..vertices).map(point).collect()
}
