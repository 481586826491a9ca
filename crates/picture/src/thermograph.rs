//! A thermograph: values across, growing to the left, and the tax upwards.

use grundy_core::Int;
use grundy_partizan::{Dyadic, Thermograph};

use crate::font;
use crate::paint::{BLUE, FAINT, INK, ORANGE, RULE};
use crate::scene::{Anchor, MARGIN, SMALL, Scene};

const WIDTH: f32 = 520.0;
const TOP: f32 = 100.0;
const GROUND: f32 = 340.0;
/// The height of the foot of the mast, unless the walls would then be too far apart.
const TALLEST: f32 = 180.0;
const WIDEST: f32 = 300.0;
const LONGEST_LABEL: f32 = 80.0;

pub fn draw(thermograph: &Thermograph, title: &str) -> Scene {
    let Thermograph { left, right, temperature, mean } = thermograph;
    let subtitle = format!("Thermograph: temperature {temperature}, mean value {mean}");
    let mut scene = Scene::headed(WIDTH, GROUND + 60.0, title, &subtitle);
    let label = |number: &Dyadic| font::fitted(&number.to_string(), SMALL, LONGEST_LABEL);

    let mut taxes: Vec<&Dyadic> = left.corners().chain(right.corners()).map(|(tax, _)| tax).collect();
    taxes.sort_unstable_by(|low, high| high.cmp(low));
    let axis = MARGIN + 8.0 + taxes.iter().map(|tax| font::width(&label(tax), SMALL)).fold(0.0, f32::max);
    let [left_stop, right_stop] = [left, right].map(|wall| wall.corners().next().map_or(mean, |it| it.1));

    // No wall leans by more than its height, so every length is a small multiple of the mast's foot.
    let foot = taxes[0];
    let base = ratio(&(left_stop - right_stop), foot);
    let unit = TALLEST.min(WIDEST / base);
    let x = |value| (axis + WIDTH - MARGIN) / 2.0 + unit * (ratio(&(left_stop - value), foot) - base / 2.0);
    let y = |tax| GROUND - unit * ratio(tax, foot);

    let mut last_height = f32::MIN;
    for tax in taxes.iter().copied() {
        if y(tax) - last_height > SMALL + 2.0 && (y(tax) == GROUND || GROUND - y(tax) > SMALL + 2.0) {
            last_height = y(tax);
            scene.line((axis, last_height), (WIDTH - MARGIN, last_height), 1.0, RULE);
            scene.label(&label(tax), (axis - 8.0, last_height), Anchor::End, FAINT);
        }
    }
    scene.line((axis, TOP), (axis, GROUND), 1.0, FAINT);
    scene.line((axis, GROUND), (WIDTH - MARGIN, GROUND), 1.0, FAINT);
    scene.label("tax", (axis, TOP - 14.0), Anchor::Middle, INK);
    scene.label("← value", ((axis + WIDTH - MARGIN) / 2.0, GROUND + 38.0), Anchor::Middle, INK);

    let mut taken: Vec<(f32, f32)> = Vec::new();
    for value in [left_stop, right_stop, mean] {
        let (text, middle) = (label(value), x(value));
        let half = font::width(&text, SMALL) / 2.0 + 3.0;
        if taken.iter().all(|(other, other_half)| (middle - other).abs() > half + other_half) {
            taken.push((middle, half));
            scene.line((middle, GROUND), (middle, GROUND + 5.0), 1.0, FAINT);
            scene.label(&text, (middle, GROUND + 16.0), Anchor::Middle, FAINT);
        }
    }

    let walls = [(left, BLUE, "Left", -10.0, Anchor::End), (right, ORANGE, "Right", 10.0, Anchor::Start)];
    for (wall, paint, name, gap, anchor) in walls {
        let corners: Vec<_> = wall.corners().map(|(tax, value)| (x(value), y(tax))).collect();
        corners.windows(2).for_each(|ends| scene.line(ends[0], ends[1], 2.5, paint));
        if corners.len() > 1 {
            scene.label(name, (corners[0].0 + gap, GROUND - 14.0), anchor, paint);
        }
    }
    scene.line((x(mean), y(foot)), (x(mean), TOP), 2.5, INK);
    scene.dot((x(mean), y(foot)), 4.0, INK);
    scene
}

/// `part / whole`, for numbers of any size; or 0 if `whole` is 0.
fn ratio(part: &Dyadic, whole: &Dyadic) -> f32 {
    const BITS: usize = 20;
    let exponent = part.exponent().max(whole.exponent());
    let divisor = whole.scaled(exponent);
    if divisor == Int::ZERO {
        return 0.0;
    }
    (part.scaled(exponent + BITS) / divisor).to_f32().value() / (1 << BITS) as f32
}
