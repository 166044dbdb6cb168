/// Anything that can be a vertex of a ring.
pub trait Point: Copy {
    /// The x and y coordinates.
    fn xy(self) -> [f64; 2];
}

impl Point for [f64; 2] {
    fn xy(self) -> [f64; 2] {
        self
    }
}

impl Point for [f32; 2] {
    fn xy(self) -> [f64; 2] {
        self.map(f64::from)
    }
}

impl Point for (f64, f64) {
    fn xy(self) -> [f64; 2] {
        self.into()
    }
}

impl Point for (f32, f32) {
    fn xy(self) -> [f64; 2] {
        <[f32; 2]>::from(self).xy()
    }
}

impl Point for glam::Vec2 {
    fn xy(self) -> [f64; 2] {
        self.to_array().xy()
    }
}

impl Point for glam::DVec2 {
    fn xy(self) -> [f64; 2] {
        self.to_array()
    }
}
