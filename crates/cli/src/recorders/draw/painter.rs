//! A world as pixels.

use jostle::{BodyRef, Kind, World};

use super::camera::Camera;
use super::canvas::Canvas;
use super::cells::CellSheet;
use super::palette::{self, BACKGROUND};

/// Draws a world any number of times, from one camera.
pub(super) struct Painter {
    camera: Camera,
    cells: CellSheet,
}

impl Painter {
    /// Frames the world as it is now.
    pub(super) fn framing(world: &World, pixels: u16) -> Self {
        Self { camera: Camera::framing(world, pixels), cells: CellSheet::default() }
    }

    /// Width and height in pixels.
    pub(super) fn size(&self) -> [u16; 2] {
        self.camera.size
    }

    /// An index into the palette for each pixel, row by row.
    pub(super) fn draw(&mut self, world: &World) -> Vec<u8> {
        let camera = &self.camera;
        let draw_all = |canvas: &mut Canvas, bodies: Vec<BodyRef>| {
            for body in bodies {
                let facing = body.slope().map(|slope| camera.facing(slope));
                canvas.draw(camera.project(body.aabb()), facing, palette::paint(body.id(), &body.to_body()));
            }
        };
        let (statics, movers) = world.bodies().partition(|body| body.kind() == Kind::Static);
        let mut canvas = Canvas::new(camera, BACKGROUND);
        draw_all(&mut canvas, statics);
        if let Some(cells) = self.cells.draw(world, camera) {
            canvas.overlay(cells);
        }
        draw_all(&mut canvas, movers);
        canvas.into_pixels()
    }
}
