//! Forms as text.

use crate::forms::{LEFT, RIGHT, Simple};
use crate::{Form, Forms, deeper};

impl Forms {
    /// `form` in the usual notation, unless that is longer than `most` bytes.
    ///
    /// Options are in order of length and then of text, so a game has one spelling however it was reached.
    pub fn write(&self, form: Form, most: usize) -> Option<String> {
        let Some(simple) = self.as_simple(form) else {
            let mut left_over = most.checked_sub(1)?;
            let mut side = |side| {
                let mut options = Vec::new();
                for &option in self.written_options(form, side) {
                    options.push(deeper(|| self.write(option, left_over))?);
                    left_over = left_over.checked_sub(options[options.len() - 1].len() + 1)?;
                }
                options.sort_unstable_by(|a, b| (a.len(), b).cmp(&(b.len(), a)));
                Some(options.join(","))
            };
            return Some(format!("{{{}|{}}}", side(LEFT)?, side(RIGHT)?));
        };
        Some(self.write_simple(simple)).filter(|text| text.len() <= most)
    }

    fn write_simple(&self, Simple { number, ups, star }: Simple) -> String {
        let counted = |sign: char, count: u64| match count {
            0 => String::new(),
            1 => sign.to_string(),
            _ => format!("{sign}{count}"),
        };
        let small = counted(if ups < 0 { 'v' } else { '^' }, ups.unsigned_abs()) + &counted('*', star);
        if number == Form::ZERO && !small.is_empty() {
            small
        } else {
            format!("{}{small}", self.value(number))
        }
    }
}
