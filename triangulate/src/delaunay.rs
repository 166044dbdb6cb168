use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation as _};

use crate::Point;

/// Indexed triangles.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Triangulation {
    /// The rings' vertices, one ring after the other, in the order given.
    pub vertices: Vec<[f64; 2]>,
    /// Indices into `vertices`, counter-clockwise with y up.
    pub triangles: Vec<[u32; 3]>,
}

/// Why rings could not be triangulated.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields locate the fault")]
pub enum Error {
    /// A coordinate is NaN, infinite or out of range.
    #[error("vertex {vertex} of ring {ring} is not a usable number")]
    NotFinite { ring: usize, vertex: usize },
    /// An edge crosses or overlaps another.
    #[error("the edge from vertex {vertex} of ring {ring} crosses another edge")]
    Crossing { ring: usize, vertex: usize },
}

/// Fills `rings` (any winding, open or closed) by the even-odd rule.
pub fn triangulate<P: Point>(rings: &[impl AsRef<[P]>]) -> Result<Triangulation, Error> {
    let mut cdt = ConstrainedDelaunayTriangulation::<Point2<f64>>::new();
    let mut vertices = Vec::new();
    let mut input_index = Vec::new();
    let mut handles = Vec::new();
    for (ring, points) in rings.iter().enumerate() {
        let mut ring_handles = Vec::new();
        for (vertex, point) in points.as_ref().iter().enumerate() {
            let [x, y] = point.xy();
            let handle = cdt.insert(Point2::new(x, y)).map_err(|_| Error::NotFinite { ring, vertex })?;
            if handle.index() == input_index.len() {
                input_index.push(vertices.len() as u32);
            }
            vertices.push([x, y]);
            ring_handles.push(handle);
        }
        handles.push(ring_handles);
    }
    for (ring, handles) in handles.iter().enumerate() {
        for (vertex, &from) in handles.iter().enumerate() {
            let to = handles[(vertex + 1) % handles.len()];
            if from != to && (cdt.exists_constraint(from, to) || cdt.try_add_constraint(from, to).is_empty())
            {
                return Err(Error::Crossing { ring, vertex });
            }
        }
    }

    // Walk inwards from the hull; every ring crossed swaps outside and inside.
    let mut inside = vec![None; cdt.num_all_faces()];
    let mut pending: Vec<_> = cdt.convex_hull().map(|edge| (edge.rev(), false)).collect();
    while let Some((edge, was_inside)) = pending.pop() {
        let face = edge.face();
        if !face.is_outer() && inside[face.index()].is_none() {
            let is_inside = was_inside != edge.is_constraint_edge();
            inside[face.index()] = Some(is_inside);
            pending.extend([(edge.next().rev(), is_inside), (edge.prev().rev(), is_inside)]);
        }
    }
    let triangles = cdt
        .inner_faces()
        .filter(|face| inside[face.index()] == Some(true))
        .map(|face| face.vertices().map(|vertex| input_index[vertex.index()]))
        .collect();
    Ok(Triangulation { vertices, triangles })
}
