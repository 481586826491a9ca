//! What the pictures show, read back from the files.

use std::num::NonZeroUsize;

use grundy_core::{Budget, Int, Source};
use grundy_judge::{Axis, Judge, Settings, Table};
use grundy_partizan::Forms;
use grundy_picture::{Picture, Plot};
use grundy_rules::{Program, Rules, Setup};

const ORANGE: [u8; 3] = [232, 98, 12];
const TAKE: &str = "def moves(n):\n    return [n - k for k in (1, 3, 4) if k <= n]";
const KING: &str = "def moves(a, b):\n    if a > 0: yield a - 1, b\n    if b > 0: yield a, b - 1";

fn range(low: i64, high: i64) -> Axis {
    Axis::Range(low.into(), high.into())
}

fn table(rules: &str, axes: Vec<Axis>) -> Table {
    let budget = Budget::unlimited();
    let program = Program::compile(Source::new("game.py", rules)).unwrap();
    let rules = Rules::load(&program, &Setup::default(), &budget).unwrap();
    Judge::new(rules, None, Settings::default(), &budget).unwrap().table(axes, &budget).unwrap()
}

fn draw(table: &Table, wrap: usize) -> Picture {
    let names = ["a".to_owned(), "b".to_owned()];
    Picture::of_table(table, &Plot { title: "game", names: &names, wrap: NonZeroUsize::new(wrap) }).unwrap()
}

fn pixels(picture: &Picture) -> (usize, Vec<[u8; 3]>) {
    let mut reader = png::Decoder::new(std::io::Cursor::new(picture.png())).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut bytes).unwrap().width as usize;
    (width, bytes.as_chunks().0.to_vec())
}

fn attribute(element: &str, name: &str) -> f32 {
    element.split(&format!(" {name}=\"")).nth(1).unwrap().split('"').next().unwrap().parse().unwrap()
}

/// The corners of the orange boxes, without the legend's.
fn losing_boxes(svg: &str) -> Vec<(f32, f32)> {
    let boxes = svg.lines().filter(|line| line.starts_with("<rect") && line.contains("#e8620c"));
    boxes.skip(1).map(|line| (attribute(line, "x"), attribute(line, "y"))).collect()
}

#[test]
fn a_period_lines_up_when_wrapped() {
    let boxes = losing_boxes(&draw(&table(TAKE, vec![range(0, 69)]), 7).svg());
    assert_eq!(boxes.len(), 20);
    assert!(boxes.chunks(2).all(|row| row[0].0 == boxes[0].0 && row[1].0 == boxes[1].0));
    assert!(boxes[2].1 > boxes[0].1, "later rows are lower");
}

#[test]
fn the_first_argument_goes_up_and_both_formats_agree() {
    let picture =
        draw(&table("def moves(a, b):\n    if a > 0: yield 0, b", vec![range(0, 3), range(0, 5)]), 0);
    let boxes = losing_boxes(&picture.svg());
    assert_eq!(boxes.len(), 6);
    let (width, pixels) = pixels(&picture);
    let at = |x: f32, y: f32| pixels[(2.0 * y) as usize * width + (2.0 * x) as usize];
    assert!(boxes.iter().all(|&(x, y)| at(x + 2.0, y + 2.0) == ORANGE && at(x + 2.0, y - 4.0) != ORANGE));
    assert_eq!(at(boxes[0].0 + 2.0, boxes[0].1 + 38.0), [255; 3], "the losing row is the lowest");
}

#[test]
fn a_million_cells_each_have_a_pixel() {
    let (_, pixels) = pixels(&draw(&table(KING, vec![range(0, 999), range(0, 999)]), 0));
    let losing = pixels.iter().filter(|&&pixel| pixel == ORANGE).count();
    assert_eq!(losing, 500_000 + 24 * 24, "half of the cells, and the legend's swatch");
}

#[test]
fn tables_of_any_shape_make_pictures_of_bounded_size() {
    let far: Int = Int::from(10).pow(80);
    let still = "def moves(n):\n    return []";
    let cases = [
        (table(TAKE, vec![range(0, 300_000)]), 0, "300,001 positions"),
        (table(TAKE, vec![range(0, 300_000)]), 1, "one cell in 147 is shown"),
        (table(TAKE, vec![range(5, 5)]), 9, "1 position;"),
        (table(KING, vec![range(0, 1), range(0, 50_000)]), 0, "100,002 positions"),
        (table(KING, vec![Axis::Fixed(3.into()), range(-4, 9)]), 0, "a = 3"),
        (table(still, vec![Axis::Range(far.clone(), far + 9)]), 0, "a − 1000"),
        (table("def moves(n):\n    assert n > 99\n    return []", vec![range(0, 9)]), 0, "0 positions"),
        (table("def moves(n):\n    if n > 3: yield n", vec![range(0, 9)]), 0, "draw"),
    ];
    for (table, wrap, words) in cases {
        let picture = draw(&table, wrap);
        assert!(picture.svg().contains(words), "{words}");
        assert!(picture.svg().len() < 1 << 20 && pixels(&picture).1.len() < 6_000_000, "{words}");
    }
}

#[test]
fn what_cannot_be_drawn_is_refused_with_its_reason() {
    let refusal = |axes: &[Axis], wrap| {
        Plot { wrap: NonZeroUsize::new(wrap), ..Plot::default() }.check(axes).unwrap_err().to_string()
    };
    assert!(refusal(&[range(0, 1), range(0, 1), range(0, 1)], 0).contains("one or two ranges, not 3"));
    assert!(refusal(&[Axis::Fixed(1.into())], 0).contains("not 0"));
    assert!(refusal(&[range(0, 1), range(0, 1)], 4).contains("cannot be wrapped"));
    assert!(refusal(&[range(1, 0)], 0).contains("empty range"));
}

#[test]
fn text_stays_text() {
    let names = ["<b>&".to_owned()];
    let plot = Plot { title: "</title><script>\u{1}", names: &names, wrap: None };
    let svg = Picture::of_table(&table(TAKE, vec![range(0, 9)]), &plot).unwrap().svg();
    assert!(svg.contains("&lt;/title&gt;&lt;script&gt;\u{FFFD}") && svg.contains("&lt;b&gt;&amp;"));
    assert!(!svg.contains("<script") && !svg.contains("<b>"));
}

fn thermograph(expression: &str) -> String {
    let (mut forms, budget) = (Forms::new(), Budget::unlimited());
    let game = forms.read(expression, &budget).unwrap();
    Picture::of_thermograph(&forms.thermograph(game, &budget).unwrap(), "game").svg()
}

#[test]
fn the_walls_of_a_switch_lean_together_at_any_scale() {
    let walls = |svg: &str| -> Vec<String> {
        svg.lines().filter(|line| line.contains("stroke-width=\"2.5\"")).map(str::to_owned).collect()
    };
    for switch in ["{3|-1}", &format!("{{1{}|0}}", "0".repeat(400)), "{1/1024|0}"] {
        let [left, right, mast] = &walls(&thermograph(switch))[..] else { panic!("{switch}") };
        let run = |wall: &str| attribute(wall, "x2") - attribute(wall, "x1");
        let rise = attribute(left, "y1") - attribute(left, "y2");
        assert!(
            (run(left) - rise).abs() < 0.2 && (run(right) + rise).abs() < 0.2 && rise > 100.0,
            "{switch}"
        );
        assert_eq!(attribute(mast, "x1"), attribute(left, "x2"));
    }
    for cold in ["3/4", "*"] {
        let svg = thermograph(cold);
        assert!(walls(&svg).len() == 1 && !svg.contains("NaN"), "{cold} has only a mast");
    }
}
