//! A canvas of pixels. It has no anti-aliasing, since a GIF pays for every shade.

use gif::Frame;
use jostle::DVec2;
use jostle_games::Canvas;

pub(crate) const WIDTH: u16 = 800;
pub(crate) const HEIGHT: u16 = 456;
const SIZE: DVec2 = DVec2::new(WIDTH as f64, HEIGHT as f64);

pub(crate) struct Raster {
    /// The point of the world at the top left corner.
    origin: DVec2,
    /// Pixels to a unit of the world.
    zoom: f64,
    /// Colours, row by row.
    pixels: Vec<u32>,
}

impl Raster {
    /// One colour, `width` units across.
    pub(crate) fn new(center: DVec2, width: f64, color: u32) -> Self {
        let zoom = SIZE.x / width;
        let pixels = vec![color; usize::from(WIDTH) * usize::from(HEIGHT)];
        Self { origin: center - SIZE / 2.0 / zoom, zoom, pixels }
    }

    /// The games have few colours, so each has its own place in the palette. `delay` is in hundredths of a second.
    pub(crate) fn frame(&self, delay: u16) -> Frame<'static> {
        let mut colors = self.pixels.clone();
        colors.sort_unstable();
        colors.dedup();
        let indices = self.pixels.iter().map(|pixel| colors.partition_point(|color| color < pixel) as u8);
        let palette = colors.iter().flat_map(|color| color.to_be_bytes().into_iter().skip(1));
        let frame =
            Frame::from_palette_pixels(WIDTH, HEIGHT, Vec::from_iter(indices), Vec::from_iter(palette), None);
        Frame { delay, ..frame }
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
