//! Prints an SVG picture of curves, refinement and the two fill rules.
//!
//!     cargo run -p wwm-triangulate --example triangle_gallery > gallery.svg

use wwm_triangulate::glam::DVec2;
use wwm_triangulate::lyon_path::{Path, Winding, math::point};
use wwm_triangulate::{Error, FillOptions, FillRule, Repair, Shape, Triangulation, Triangulator};

const PANEL: usize = 240;

fn palette() -> Result<Shape, Error> {
    let mut path = Path::builder();
    path.begin(point(120.0, 20.0));
    path.cubic_bezier_to(point(185.0, 20.0), point(228.0, 62.0), point(222.0, 112.0));
    path.cubic_bezier_to(point(216.0, 160.0), point(150.0, 128.0), point(156.0, 172.0));
    path.cubic_bezier_to(point(162.0, 212.0), point(140.0, 222.0), point(112.0, 220.0));
    path.cubic_bezier_to(point(55.0, 216.0), point(18.0, 172.0), point(18.0, 120.0));
    path.cubic_bezier_to(point(18.0, 62.0), point(62.0, 20.0), point(120.0, 20.0));
    path.close();
    for (x, y, radius) in
        [(172.0, 84.0, 15.0), (108.0, 62.0, 15.0), (62.0, 112.0, 15.0), (104.0, 174.0, 20.0)]
    {
        path.add_circle(point(x, y), radius, Winding::Negative);
    }
    let mut shape = Shape::new();
    shape.add_path(&path.build(), 0.5)?;
    Ok(shape)
}

/// One ring that crosses itself 14 times.
fn star() -> Shape {
    let tip =
        |i: i32| DVec2::from_angle(f64::from(3 * i) * std::f64::consts::TAU / 7.0).perp() * -105.0 + 124.0;
    let mut shape = Shape::new();
    shape.add_ring(&(0..7).map(tip).collect::<Vec<_>>());
    shape
}

fn draw(mesh: &Triangulation, colour: &str) {
    let at = |vertex: u32| {
        format!("{:.1} {:.1}", mesh.vertices[vertex as usize][0], mesh.vertices[vertex as usize][1])
    };
    let faces: String = mesh.triangles.iter().map(|face| format!("M{}z", face.map(at).join(" "))).collect();
    println!(r#"<path d="{faces}" fill="{colour}" fill-opacity=".25" stroke="{colour}" stroke-width=".7"/>"#);
    let rim: String = mesh.boundary().iter().map(|side| format!("M{}", side.map(at).join(" "))).collect();
    println!(r#"<path d="{rim}" stroke="{colour}" stroke-width="2"/>"#);
    for repair in &mesh.repairs {
        if let Repair::Crossing { vertex, .. } = *repair {
            let [x, y] = mesh.vertices[vertex as usize];
            println!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="2.5" fill="white"/>"#);
        }
    }
}

fn main() -> Result<(), Error> {
    let plain = FillOptions::DEFAULT;
    let panels = [
        ("curves and holes", palette()?, plain, "#4cc9f0"),
        ("refined to 30°", palette()?, plain.with_min_angle(30.0).with_max_area(120.0), "#72e0a8"),
        ("crossings, even-odd", star(), plain, "#ffc857"),
        ("crossings, non-zero", star(), plain.with_fill_rule(FillRule::NonZero), "#ff7aa2"),
    ];
    let width = PANEL * panels.len();
    println!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} 270" font-family="sans-serif">"#
    );
    println!(r##"<rect width="{width}" height="270" rx="10" fill="#121826"/>"##);
    let mut triangulator = Triangulator::new();
    let mut mesh = Triangulation::default();
    for (index, (caption, shape, options, colour)) in panels.iter().enumerate() {
        triangulator.fill(shape, options, &mut mesh)?;
        println!(
            r#"<g transform="translate({})" stroke-linejoin="round" stroke-linecap="round">"#,
            index * PANEL
        );
        draw(&mesh, colour);
        println!(
            r#"<text x="120" y="252" text-anchor="middle" font-size="15" fill="white">{caption}</text></g>"#
        );
    }
    println!("</svg>");
    Ok(())
}
