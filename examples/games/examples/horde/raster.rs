//! A canvas of pixels. It has no anti-aliasing, since a GIF pays for every shade.

use jostle::DVec2;
use jostle_games::horde::{Canvas, FLOOR};

pub(crate) const WIDTH: u16 = 800;
pub(crate) const HEIGHT: u16 = 456;
const SIZE: DVec2 = DVec2::new(WIDTH as f64, HEIGHT as f64);

pub(crate) struct Raster {
    /// The point of the world at the top left corner.
    origin: DVec2,
    /// Pixels to a unit of the world.
    zoom: f64,
    /// Colours, row by row.
    pub(crate) pixels: Vec<u32>,
}

impl Raster {
    /// Bare floor, `width` units of it across.
    pub(crate) fn new(center: DVec2, width: f64) -> Self {
        let zoom = SIZE.x / width;
        let pixels = vec![FLOOR; usize::from(WIDTH) * usize::from(HEIGHT)];
        Self { origin: center - SIZE / 2.0 / zoom, zoom, pixels }
    }

    /// Colours the pixels of a box whose offsets from its centre pass a test.
    fn fill(&mut self, center: DVec2, size: DVec2, color: u32, covers: impl Fn(DVec2) -> bool) {
        let corner = |at: DVec2| ((at - self.origin) * self.zoom).round().clamp(DVec2::ZERO, SIZE);
        let (min, max) = (corner(center - size / 2.0), corner(center + size / 2.0));
        for y in min.y as u32..max.y as u32 {
            for x in min.x as u32..max.x as u32 {
                if covers(self.origin + (DVec2::new(x.into(), y.into()) + 0.5) / self.zoom - center) {
                    self.pixels[(y * u32::from(WIDTH) + x) as usize] = color;
                }
            }
        }
    }
}

impl Canvas for Raster {
    fn rectangle(&mut self, center: DVec2, size: DVec2, color: u32) {
        self.fill(center, size, color, |_| true);
    }

    fn disc(&mut self, center: DVec2, radius: f64, color: u32) {
        // On whole pixels all discs of a size are alike, which compresses well. The rim is bare floor.
        let center = self.origin + ((center - self.origin) * self.zoom).round() / self.zoom;
        let inside = radius - 0.5 / self.zoom;
        self.fill(center, DVec2::splat(2.0 * radius), color, |offset| offset.length() <= inside);
    }

    fn line(&mut self, from: DVec2, to: DVec2, width: f64, color: u32) {
        let (across, size) = ((to - from).perp().normalize_or_zero(), (to - from).abs() + width);
        self.fill(from.midpoint(to), size, color, |offset| offset.dot(across).abs() <= width / 2.0);
    }
}
