//! A rectangle of pixels.

use crate::paint::{self, PAPER, Rgb};

pub struct Bitmap {
    pub width: usize,
    pub height: usize,
    /// Row after row, from the top.
    pub pixels: Vec<Rgb>,
}

impl Bitmap {
    /// Neither side may be 0.
    pub fn blank(width: usize, height: usize) -> Bitmap {
        Bitmap { width, height, pixels: vec![PAPER.rgb; width * height] }
    }

    /// Covers a share of one pixel. A pixel outside the bitmap is ignored.
    pub fn blend(&mut self, x: i64, y: i64, colour: Rgb, share: f32) {
        if share > 0.0 && (0..self.width as i64).contains(&x) && (0..self.height as i64).contains(&y) {
            let pixel = &mut self.pixels[y as usize * self.width + x as usize];
            *pixel = paint::mix(*pixel, colour, share.min(1.0));
        }
    }

    /// Colours all that is within `radius` of the segment. Equal ends make a disc.
    pub fn stroke(&mut self, [from, to]: [(f32, f32); 2], radius: f32, colour: Rgb) {
        let span = |a: f32, b: f32| (a.min(b) - radius - 1.0) as i64..=(a.max(b) + radius) as i64;
        let (run, rise) = (to.0 - from.0, to.1 - from.1);
        let squared_length = (run * run + rise * rise).max(f32::EPSILON);
        for y in span(from.1, to.1) {
            for x in span(from.0, to.0) {
                let (dx, dy) = (x as f32 + 0.5 - from.0, y as f32 + 0.5 - from.1);
                let along = ((dx * run + dy * rise) / squared_length).clamp(0.0, 1.0);
                let (dx, dy) = (dx - along * run, dy - along * rise);
                self.blend(x, y, colour, radius + 0.5 - (dx * dx + dy * dy).sqrt());
            }
        }
    }

    pub fn png(&self) -> Vec<u8> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_filter(png::Filter::Up);
        let written = encoder.write_header().and_then(|mut writer| {
            writer.write_image_data(self.pixels.as_flattened())?;
            writer.finish()
        });
        written.expect("a bitmap is never empty, and memory takes any write");
        file
    }
}
