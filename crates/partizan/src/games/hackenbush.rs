//! Hackenbush on trees. By the colon principle, an edge's value needs only the value of what stands on it.

use grundy_core::{Budget, Int, Stop};

use crate::forms::{LEFT, List, Map, RIGHT, Simple};
use crate::{Dyadic, Form, Forms};

/// The text is read from its end, so each edge meets the value of all that is above it.
pub(super) fn value(tree: &str, forms: &mut Forms, budget: &Budget) -> Result<Option<Form>, Stop> {
    // For each open bracket, the branches so far; and the branch being read.
    let (mut finished, mut branch) = (vec![Form::ZERO], Form::ZERO);
    let (mut known, mut is_top) = (Map::default(), true);
    for mark in tree.bytes().rev() {
        let depth = finished.len() - 1;
        match mark {
            b'l' | b'r' | b'e' => branch = standing_on(mark, branch, &mut known, forms, budget)?,
            b')' if is_top => finished.push(Form::ZERO),
            b';' => (finished[depth], branch) = (forms.add(finished[depth], branch, budget)?, Form::ZERO),
            b'(' if depth > 0 => branch = forms.add(finished.remove(depth), branch, budget)?,
            _ => return Ok(None),
        }
        is_top = matches!(mark, b')' | b';');
    }
    (finished.len() == 1).then(|| forms.add(finished[0], branch, budget)).transpose()
}

fn standing_on(
    edge: u8,
    above: Form,
    known: &mut Map<(u8, Form), Form>,
    forms: &mut Forms,
    budget: &Budget,
) -> Result<Form, Stop> {
    budget.spend(8)?;
    if let Some(&value) = known.get(&(edge, above)) {
        return Ok(value);
    }
    if let (Some(Simple { number: Form::ZERO, ups: 0, star }), b'e') = (forms.as_simple(above), edge) {
        return Ok(forms.simple(Simple { number: Form::ZERO, ups: 0, star: star + 1 }));
    }
    let mut lists = match (forms.as_number(above).cloned(), edge) {
        (Some(number), b'l') => return Ok(forms.number(on_a_left_edge(&number))),
        (Some(number), b'r') => return Ok(forms.number(-&on_a_left_edge(&-&number))),
        (Some(number), _) => {
            let mut lists = [List::new(), List::new()];
            for (list, option) in lists.iter_mut().zip(number.options()) {
                if let Some(option) = option.map(|option| forms.number(option)) {
                    list.push(crate::deeper(|| standing_on(edge, option, known, forms, budget))?);
                }
            }
            lists
        }
        (None, _) => {
            forms.map_options(above, |forms, option, _| standing_on(edge, option, known, forms, budget))?
        }
    };
    lists[LEFT].extend((edge != b'r').then_some(Form::ZERO));
    lists[RIGHT].extend((edge != b'l').then_some(Form::ZERO));
    let value = forms.game(&lists[LEFT], &lists[RIGHT], budget)?;
    Ok(*known.entry((edge, above)).or_insert(value))
}

/// `(x + n) / 2^(n - 1)`, for the least positive `n` with `x + n > 1`.
fn on_a_left_edge(x: &Dyadic) -> Dyadic {
    let n = ((-x).scaled(0) + Int::from(2)).max(Int::ONE);
    let halvings = usize::try_from(&n - Int::ONE).expect("a value is no larger than its tree");
    (x + &Dyadic::from(n)).halved(halvings)
}
