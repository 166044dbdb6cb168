//! Lays tiles in a courtyard with a well and a drain, and pours it as a slab.

use wwm_triangulate::{FillOptions, Shape, Triangulation, Triangulator, triangulate};

fn main() -> Result<(), wwm_triangulate::Error> {
    let yard = vec![(0.0, 0.0), (9.0, 0.0), (9.0, 4.0), (5.0, 4.0), (5.0, 8.0), (0.0, 8.0)];
    let well = vec![(1.0, 1.0), (3.0, 1.0), (1.0, 3.0)];
    let rings = [yard, well];
    assert_eq!(triangulate(&rings)?.area(), 54.0);

    let mut shape = Shape::new();
    shape.add_ring(&rings[0]).add_ring(&rings[1]).add_line(&[(4.0, 2.0), (8.0, 2.0)]);
    let mut tiles = Triangulation::default();
    Triangulator::new().fill(&shape, &FillOptions::DEFAULT.with_max_area(0.5), &mut tiles)?;
    assert!(tiles.triangles.len() >= 108 && tiles.repairs.is_empty());
    println!("{} tiles, {} faces as a slab", tiles.triangles.len(), tiles.extrude(0.2).triangles.len());
    Ok(())
}
