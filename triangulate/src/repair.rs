/// Something irregular in the input that was put right.
///
/// Numbers index [`Triangulation::vertices`](crate::Triangulation::vertices), and an edge is named by the
/// vertex at which it starts. [`Triangulation::source`](crate::Triangulation::source) gives ring and position.
/// Collinear vertices need no repair: they stay corners of triangles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Repair {
    /// Two vertices coincide. A ring's closing copy of its first vertex is not reported.
    Repeated {
        /// The later vertex, which no triangle uses.
        vertex: u32,
        /// The vertex that stands for both.
        first: u32,
    },
    /// A vertex lies on an edge, or within rounding of it, and splits it. Reported once a vertex.
    Touch {
        /// The vertex that lies on the edge.
        vertex: u32,
        /// The edge that is split.
        edge: u32,
    },
    /// Two edges run along each other, as in a spike or a shared border. Reported once an edge.
    Overlap {
        /// The later of the two edges.
        edge: u32,
        /// The edge that was there before it.
        other: u32,
    },
    /// Two edges cross.
    Crossing {
        /// The vertex that splits both.
        vertex: u32,
        /// The two edges that cross.
        edges: [u32; 2],
    },
}

/// Collects repairs, in memory that stays proportional to the vertices.
#[derive(Clone, Debug, Default)]
pub(crate) struct RepairLog {
    pub repairs: Vec<Repair>,
    /// By vertex: whether a touch, and whether an overlap, is already listed.
    listed: Vec<[bool; 2]>,
}

impl RepairLog {
    pub(crate) fn clear(&mut self) {
        self.repairs.clear();
        self.listed.clear();
    }

    pub(crate) fn note(&mut self, repair: Repair) {
        let (index, kind) = match repair {
            Repair::Touch { vertex, .. } => (vertex as usize, 0),
            Repair::Overlap { edge, .. } => (edge as usize, 1),
            _ => return self.repairs.push(repair),
        };
        self.listed.resize(self.listed.len().max(index + 1), [false; 2]);
        if !std::mem::replace(&mut self.listed[index][kind], true) {
            self.repairs.push(repair);
        }
    }
}
