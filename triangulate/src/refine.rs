//! Delaunay refinement. spade does it, on edges that have already been untangled.

use spade::Triangulation as _;
use spade::handles::FixedVertexHandle;
use spade::{AngleLimit, ConstrainedDelaunayTriangulation, HasPosition, Point2, RefinementParameters};

use crate::FillOptions;
use crate::fill::Filler;
use crate::insert::{Place, Walk, coarse_to_fine};
use crate::mesh::{FRAME, HalfEdge, Mark, Mesh, NONE};
use crate::plane::{Bounds, EXPONENT, Xy, orient, power_of_two};

/// Brings the mesh's coordinates into the range that spade accepts, 2⁻¹⁴² to 2²⁰¹.
const SHRINK: f64 = power_of_two(-10);
/// A triangle this small beside the square of the largest coordinate is mostly rounding, and is left alone.
const SMALLEST_AREA: f64 = power_of_two(2 * EXPONENT - 70) * SHRINK * SHRINK;
const IN_RANGE: &str = "the coordinates are scaled into range";

struct Vertex {
    at: Point2<f64>,
    /// The number in the mesh, or `NONE` for a vertex that spade added.
    number: u32,
}

impl HasPosition for Vertex {
    type Scalar = f64;

    fn position(&self) -> Point2<f64> {
        self.at
    }
}

impl From<Point2<f64>> for Vertex {
    fn from(at: Point2<f64>) -> Self {
        Self { at, number: NONE }
    }
}

type Cdt = ConstrainedDelaunayTriangulation<Vertex>;

/// Replaces the mesh with a finer one, in which filled triangles have the winding number 1 and others 0.
/// Returns whether `budget` new vertices were enough.
pub(crate) fn refine(mesh: &mut Mesh, filler: &Filler, options: &FillOptions, budget: usize) -> bool {
    let mut cdt = load(mesh, filler);
    // spade can take a fixed edge within the shape for the rim of a hole. Where that is wrong, it refines everything.
    let parameters = RefinementParameters::new().exclude_outer_faces(true);
    let skipped = cdt.refine(parameters.clone().with_max_additional_vertices(0)).excluded_faces;
    let filled = filled_faces(&cdt, mesh, filler);
    let mut parameters = parameters
        .exclude_outer_faces(skipped.iter().all(|face| !filled[face.index()]))
        .with_angle_limit(angle_limit(options.min_angle.unwrap_or(0.0)))
        .with_min_required_area(SMALLEST_AREA)
        .with_max_additional_vertices(budget);
    if let Some(area) = options.max_area {
        let scale = mesh.plane.scale * SHRINK;
        parameters = parameters.with_max_allowed_area((area * scale * scale).max(SMALLEST_AREA));
    }
    let complete = cdt.refine(parameters).refinement_complete;
    let filled = filled_faces(&cdt, mesh, filler);
    store(&cdt, &filled, mesh);
    complete
}

/// The sine comes from its series, since the platform's may differ in the last digit.
fn angle_limit(degrees: f64) -> AngleLimit {
    let x = degrees.to_radians();
    let sine = x * [156.0, 110.0, 72.0, 42.0, 20.0, 6.0].iter().fold(1.0, |rest, n| 1.0 - x * x / n * rest);
    AngleLimit::from_radius_to_shortest_edge_ratio(0.5 / sine.abs())
}

/// Copies the vertices and fixed edges of the filled triangles, and puts four corners round them.
fn load(mesh: &Mesh, filler: &Filler) -> Cdt {
    let inner = || (0..mesh.edges.len() as u32).filter(|&edge| filler.triangle(edge).is_some());
    let mut used: Vec<u32> = inner().map(|edge| mesh[edge].from).collect();
    used.sort_unstable();
    used.dedup();
    let mut cdt = Cdt::new();
    let mut handles = vec![FixedVertexHandle::from_index(0); mesh.leaving.len()];
    let mut insert = |index: u32, near: u32| {
        let number = used[index as usize];
        let at = shrunk(mesh.plane[number]);
        let inserted = cdt.insert_with_hint(Vertex { at, number }, handles[used[near as usize] as usize]);
        handles[number as usize] = inserted.expect(IN_RANGE);
    };
    insert(0, 0);
    coarse_to_fine(used.len() as u32, &mut Vec::new(), insert);
    for edge in inner().filter(|&edge| mesh.is_fixed(edge)) {
        cdt.try_add_constraint(handles[mesh[edge].from as usize], handles[mesh.to(edge) as usize]);
    }
    // spade keeps the convex hull fixed too, and would split without end where an edge all but lies on it.
    let points = used.iter().map(|&vertex| mesh.plane[vertex]);
    let Bounds { low, high } = points.fold(Bounds::at(mesh.plane[used[0]]), Bounds::with);
    let margin = (high[0] - low[0] + high[1] - low[1]) / 32.0 + power_of_two(EXPONENT - 30);
    for x in [low[0] - margin, high[0] + margin] {
        for y in [low[1] - margin, high[1] + margin] {
            cdt.insert(shrunk([x, y]).into()).expect(IN_RANGE);
        }
    }
    cdt
}

fn shrunk([x, y]: Xy) -> Point2<f64> {
    Point2::new(x * SHRINK, y * SHRINK)
}

fn grown(point: Point2<f64>) -> Xy {
    [point.x / SHRINK, point.y / SHRINK]
}

/// Whether each of spade's faces is filled. Each region between fixed edges is looked up in the mesh: by an
/// edge that both have, or else at its largest triangle, where rounding matters least.
fn filled_faces(cdt: &Cdt, mesh: &Mesh, filler: &Filler) -> Vec<bool> {
    let mut filled = vec![false; cdt.num_all_faces()];
    let mut seen = filled.clone();
    let mut region = Vec::new();
    let mut near = filler.filled[0];
    for seed in cdt.inner_faces() {
        if std::mem::replace(&mut seen[seed.index()], true) {
            continue;
        }
        region.clear();
        region.push(seed);
        let mut done = 0;
        let mut enclosed = true;
        let mut shared = None;
        let mut largest = (0.0, [0.0; 2]);
        while let Some(&face) = region.get(done) {
            done += 1;
            let [a, b, c] = face.positions().map(grown);
            if orient(a, b, c) > largest.0 {
                largest = (orient(a, b, c), grown(face.center()));
            }
            for edge in face.adjacent_edges() {
                if edge.is_constraint_edge() {
                    shared = shared.or_else(|| find_edge(mesh, edge.vertices().map(|end| end.data().number)));
                    continue;
                }
                match edge.rev().face().as_inner() {
                    Some(next) if !std::mem::replace(&mut seen[next.index()], true) => region.push(next),
                    Some(_) => {}
                    None => enclosed = false,
                }
            }
        }
        if enclosed {
            near = shared.unwrap_or_else(|| match mesh.locate(largest.1, near, &mut Walk::default()) {
                Place::Face(edge) | Place::Edge(edge) => edge,
                Place::Vertex(vertex) => mesh.leaving[vertex as usize],
            });
            for face in &region {
                filled[face.index()] = filler.triangle(near).is_some();
            }
        }
    }
    filled
}

fn find_edge(mesh: &Mesh, [from, to]: [u32; 2]) -> Option<u32> {
    let first = *mesh.leaving.get(from as usize).filter(|_| to != NONE)?;
    let turn = |&edge: &u32| Some(mesh.turn(edge)).filter(|&next| next != first);
    std::iter::successors(Some(first), turn).find(|&edge| mesh.to(edge) == to)
}

fn store(cdt: &Cdt, filled: &[bool], mesh: &mut Mesh) {
    let numbers: Vec<u32> = cdt
        .vertices()
        .map(|vertex| match vertex.data() {
            Vertex { number: NONE, at } if vertex.out_edges().any(|edge| filled[edge.face().index()]) => {
                mesh.add_vertex(grown(*at))
            }
            Vertex { number, .. } => *number,
        })
        .collect();
    // spade, too, numbers the two directions of an edge 2n and 2n + 1.
    mesh.edges.clear();
    mesh.edges.extend(
        cdt.directed_edges()
            .map(|edge| HalfEdge { from: numbers[edge.from().index()], next: edge.next().index() as u32 }),
    );
    mesh.marks.clear();
    mesh.marks.extend(cdt.directed_edges().step_by(2).map(|edge| Mark {
        source: if edge.is_constraint_edge() || !filled[edge.face().index()] { FRAME } else { NONE },
        winding: i32::from(filled[edge.face().index()]) - i32::from(filled[edge.rev().face().index()]),
    }));
    mesh.outer = cdt.outer_face().adjacent_edge().expect("there are triangles").index() as u32;
    // A rounded split can leave the edges round it just short of Delaunay.
    mesh.suspects.extend((0..mesh.edges.len() as u32).step_by(2));
    mesh.settle();
}
