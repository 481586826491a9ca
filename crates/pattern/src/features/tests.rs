use super::*;

/// The law that is fitted to `loses` on random lists.
fn law_of_piles(loses: impl Fn(&[i64]) -> bool) -> Option<String> {
    let mut dice = fastrand::Rng::with_seed(1);
    let mut samples = Vec::new();
    for _ in 0..900 {
        let most = dice.i64(1..9);
        let piles: Vec<i64> = (0..dice.usize(1..8)).map(|_| dice.i64(0..=most)).collect();
        samples.push((vec![Item::Piles(piles.iter().map(|&pile| pile.into()).collect())], loses(&piles)));
    }
    fit(&samples)
}

fn fit(samples: &[(Vec<Item>, bool)]) -> Option<String> {
    let features = Features::new(&samples[0].0, &["a".into()], &['x', 'y'], &[]);
    let rows: Vec<(&[Item], i64)> =
        samples.iter().map(|(items, loses)| (&items[..], (*loses).into())).collect();
    let law = features.fit(&rows, true, &Grammar::default(), &Budget::unlimited()).unwrap()?;
    for (items, value) in rows {
        assert_eq!(law.value(items, &Budget::unlimited()).unwrap(), value.into());
    }
    Some(law.python())
}

fn xor<'a>(piles: impl IntoIterator<Item = &'a i64>) -> i64 {
    piles.into_iter().fold(0, |xor, pile| xor ^ pile)
}

#[test]
fn finds_laws_of_piles() {
    assert_eq!(law_of_piles(|a| xor(a.iter().skip(1).step_by(2)) == 0).unwrap(), "xor(a[1::2]) == 0");
    assert_eq!(law_of_piles(|a| a.iter().min() == a.first()).unwrap(), "min(a) == a[0]");
    let misere = law_of_piles(|a| xor(a) == i64::from(a.iter().all(|&pile| pile <= 1)));
    assert_eq!(misere.unwrap(), "(xor(a) != 0 and max(a) == 1) or (xor(a) == 0 and max(a) >= 2)");
}

#[test]
fn finds_a_law_of_words() {
    let mut dice = fastrand::Rng::with_seed(2);
    let mut sample = || {
        let word: Vec<char> = (0..dice.usize(2..12)).map(|_| dice.char('w'..='z')).collect();
        let loses = word.len().is_multiple_of(2) != (word.first() == word.last());
        (vec![Item::Word(word)], loses)
    };
    let samples: Vec<_> = (0..400).map(|_| sample()).collect();
    assert_eq!(fit(&samples).unwrap(), "(a[0] == a[-1]) == len(a) % 2");
}

#[test]
fn finds_nothing_in_noise() {
    let hash = |a: &[i64]| a.iter().fold(7u64, |hash, &pile| hash * 31 + pile as u64);
    assert_eq!(law_of_piles(|a| fastrand::Rng::with_seed(hash(a)).u8(..4) == 0), None);
}
