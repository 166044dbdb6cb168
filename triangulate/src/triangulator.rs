use crate::constrain::Constrainer;
use crate::fill::Filler;
use crate::insert::Inserter;
use crate::mesh::Mesh;
use crate::regions::Labeller;
use crate::shape::{Kind, Part};
use crate::sweep::Sweeper;
use crate::{Error, FillOptions, FillRule, Point, Repair, Shape, Triangulation, ears, refine, wrap};

/// Fills `rings` (any winding, open or closed) by the even-odd rule, counter-clockwise with y up.
///
/// # Errors
/// If a coordinate is not finite, or the input is beyond the limits that [`Error`] names.
pub fn triangulate<P: Point>(rings: &[impl AsRef<[P]>]) -> Result<Triangulation, Error> {
    let mut out = Triangulation::default();
    Triangulator::new().fill_rings(rings, &FillOptions::DEFAULT, &mut out)?;
    Ok(out)
}

/// A reusable workspace. Once its buffers and the output's have grown, only refinement allocates.
///
/// What it did before never affects a result.
#[derive(Clone, Debug, Default)]
pub struct Triangulator {
    rings: Shape,
    sweeper: Sweeper,
    mesh: Mesh,
    inserter: Inserter,
    constrainer: Constrainer,
    filler: Filler,
    labeller: Labeller,
}

impl Triangulator {
    /// A workspace that has allocated nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// [`fill`](Self::fill) for a shape of rings alone.
    ///
    /// # Errors
    /// Those of [`fill`](Self::fill).
    pub fn fill_rings<P: Point>(
        &mut self,
        rings: &[impl AsRef<[P]>],
        options: &FillOptions,
        out: &mut Triangulation,
    ) -> Result<(), Error> {
        let mut shape = std::mem::take(&mut self.rings);
        shape.clear();
        for ring in rings {
            shape.add_ring(ring.as_ref());
        }
        let result = self.fill(&shape, options, out);
        self.rings = shape;
        result
    }

    /// Replaces `out` with the constrained Delaunay triangles of `shape`.
    ///
    /// # Errors
    /// If a coordinate is not finite, an option is out of range, or the input is beyond the limits that
    /// [`Error`] names. `out` is then left as it was.
    pub fn fill(
        &mut self,
        shape: &Shape,
        options: &FillOptions,
        out: &mut Triangulation,
    ) -> Result<(), Error> {
        options.check()?;
        shape.check()?;
        if !options.stable_order
            && !options.refines()
            && (wrap::try_fill(&mut self.mesh.plane, shape, options, out)
                || self.sweeper.try_fill(shape, options, out))
        {
            out.start_from(shape, options.winding);
            return Ok(());
        }
        self.fill_by_insertion(shape, options, out)
    }

    /// The way for any shape. [`FillOptions::stable_order`] promises that its results never change.
    fn fill_by_insertion(
        &mut self,
        shape: &Shape,
        options: &FillOptions,
        out: &mut Triangulation,
    ) -> Result<(), Error> {
        let Self { mesh, inserter, constrainer, filler, labeller, .. } = self;
        mesh.reset(&shape.vertices);
        constrainer.log.clear();
        let input = shape.vertices.len();
        let refining = options.refines();
        // The mesh's vertices are the input's, then those of the enclosing triangle, then the added ones.
        let frame = match shape.parts[..] {
            [Part { kind: Kind::Ring, end, .. }] if !refining && ears::try_fill(mesh, end) => 0,
            _ => {
                inserter.insert_all(mesh, shape);
                constrainer.constrain_all(mesh, shape, &inserter.first_copy, options.max_added_vertices)?;
                3
            }
        };
        filler.find_inside(mesh, options.fill_rule);
        out.start_from(shape, options.winding);
        if refining && !filler.filled.is_empty() {
            let budget = options.max_added_vertices - (mesh.leaving.len() - input - frame);
            out.refinement_stopped_early = !refine::refine(mesh, filler, options, budget);
            filler.find_inside(mesh, FillRule::NonZero);
        }

        let number = |vertex: u32| if vertex < input as u32 { vertex } else { vertex - frame as u32 };
        filler.write(mesh, options, number, out);
        labeller.label(mesh, filler, shape, &mut out.regions);
        let added = &mesh.plane.points[input + frame..];
        out.vertices.extend(added.iter().map(|point| point.map(|value| value / mesh.plane.scale)));
        out.repairs.extend(constrainer.log.repairs.iter().map(|&repair| match repair {
            Repair::Crossing { vertex, edges } => Repair::Crossing { vertex: number(vertex), edges },
            other => other,
        }));
        Ok(())
    }
}
