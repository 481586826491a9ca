//! The one typeface, which PNG draws with and both formats are laid out by.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, Glyph, OutlinedGlyph, point};

/// What SVG asks for. None of the later faces is wider than the first.
pub const FAMILY: &str = "'DejaVu Sans', Verdana, sans-serif";

static FACE: LazyLock<FontRef<'static>> =
    LazyLock::new(|| FontRef::try_from_slice(dejavu::sans::regular()).expect("the embedded font is valid"));

fn in_ems(units: f32) -> f32 {
    units / FACE.units_per_em().unwrap_or(2048.0)
}

fn advance(character: char, size: f32) -> f32 {
    in_ems(FACE.h_advance_unscaled(FACE.glyph_id(character))) * size
}

pub fn width(text: &str, size: f32) -> f32 {
    text.chars().map(|character| advance(character, size)).sum()
}

/// `text`, cut short if it is wider than `room`.
pub fn fitted(text: &str, size: f32, room: f32) -> String {
    if width(text, size) <= room {
        return text.to_owned();
    }
    let mut used = advance('…', size);
    let fits = |character: &char| {
        used += advance(*character, size);
        used <= room
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

/// The shapes of `text`, whose baseline starts at `(x, y)`.
pub fn outlines(text: &str, size: f32, mut x: f32, y: f32) -> impl Iterator<Item = OutlinedGlyph> {
    let scale = (size * in_ems(FACE.height_unscaled())).into();
    text.chars().filter_map(move |character| {
        let glyph = Glyph { id: FACE.glyph_id(character), scale, position: point(x, y) };
        x += advance(character, size);
        FACE.outline_glyph(glyph)
    })
}
