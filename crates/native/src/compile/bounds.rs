//! Finds an interval that holds each variable, so that most checks for overflow and sign can be left out.

use grundy_flat::program::{Binary, Expression, Routine, Statement, Unary};
use grundy_flat::visit;

/// Inclusive bounds on an exact result. Those of an operand always lie within [`Interval::WORD`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub const WORD: Interval = Interval::new(i64::MIN as i128, i64::MAX as i128);
    const UNBOUNDED: Interval = Interval::new(i128::MIN, i128::MAX);
    const TRUTH: Interval = Interval::new(0, 1);
    const ZERO: Interval = Interval::new(0, 0);

    pub const fn new(low: i128, high: i128) -> Interval {
        Interval { low, high }
    }

    pub fn of(word: i64) -> Interval {
        Interval::new(word.into(), word.into())
    }

    /// The only value, if there is only one.
    pub fn constant(self) -> Option<i64> {
        i64::try_from(self.low).ok().filter(|_| self.low == self.high)
    }

    pub fn within(self, low: i64, high: i64) -> bool {
        i128::from(low) <= self.low && self.high <= i128::from(high)
    }

    pub fn fits(self) -> bool {
        self.within(i64::MIN, i64::MAX)
    }

    /// The bounds on a result that has passed its check for overflow.
    pub fn checked(self) -> Interval {
        let clamp = |bound: i128| bound.clamp(Interval::WORD.low, Interval::WORD.high);
        Interval::new(clamp(self.low), clamp(self.high))
    }

    pub fn hull(self, other: Interval) -> Interval {
        Interval::new(self.low.min(other.low), self.high.max(other.high))
    }

    fn magnitude(self) -> i128 {
        self.low.abs().max(self.high.abs())
    }

    pub fn unary(self, operator: Unary) -> Interval {
        match operator {
            Unary::Negate => Interval::new(-self.high, -self.low),
            Unary::Not | Unary::IsPrime => Interval::TRUTH,
            Unary::Abs => Interval::new(0, self.magnitude()),
            Unary::BitLength | Unary::BitCount => Interval::new(0, 64),
            Unary::Isqrt => Interval::new(0, self.magnitude().isqrt()),
        }
    }

    pub fn binary(self, operator: Binary, other: Interval) -> Interval {
        let (a, b) = (self, other);
        let natural = a.low >= 0 && b.low >= 0;
        // Both operands lie in `-bits - 1..=bits`, and so does any bitwise mixture of them.
        let bits = || ((a.hull(b).magnitude() + 1).cast_unsigned().next_power_of_two() - 1).cast_signed();
        match operator {
            Binary::Add => Interval::new(a.low + b.low, a.high + b.high),
            Binary::Subtract => Interval::new(a.low - b.high, a.high - b.low),
            Binary::Multiply => {
                let times = |x: i128| Interval::new((x * b.low).min(x * b.high), (x * b.low).max(x * b.high));
                times(a.low).hull(times(a.high))
            }
            Binary::FloorDivide if natural => Interval::new(0, a.high / b.low.max(1)),
            Binary::FloorDivide => Interval::new(-a.magnitude(), a.magnitude()),
            Binary::Modulo => Interval::new((b.low + 1).min(0), (b.high - 1).max(0)),
            Binary::ShiftLeft if b.within(0, 62) => {
                a.binary(Binary::Multiply, Interval::new(1 << b.low, 1 << b.high))
            }
            Binary::Power | Binary::ShiftLeft if a.low >= 0 => Interval::new(0, i128::MAX),
            Binary::Power | Binary::ShiftLeft => Interval::UNBOUNDED,
            Binary::ShiftRight => a.hull(Interval::ZERO),
            Binary::BitAnd if a.low >= 0 => Interval::new(0, a.high),
            Binary::BitAnd if b.low >= 0 => Interval::new(0, b.high),
            Binary::BitOr | Binary::BitXor if natural => Interval::new(0, bits()),
            Binary::BitAnd | Binary::BitOr | Binary::BitXor => Interval::new(-bits() - 1, bits()),
            Binary::Min => Interval::new(a.low.min(b.low), a.high.min(b.high)),
            Binary::Max => Interval::new(a.low.max(b.low), a.high.max(b.high)),
            Binary::Gcd => Interval::new(0, a.hull(b).magnitude()),
            Binary::Equal
            | Binary::NotEqual
            | Binary::Less
            | Binary::LessOrEqual
            | Binary::And
            | Binary::Or => Interval::TRUTH,
        }
    }
}

/// Intervals that hold everywhere in one routine.
pub(super) struct Bounds {
    variables: Vec<Interval>,
    /// For each column of each table.
    columns: Vec<Vec<Interval>>,
}

impl Bounds {
    /// If all loops together run at most `rounds` times, a variable that only takes small steps is bounded.
    pub fn new(routine: &Routine, inputs: &[Interval], rounds: Option<i64>) -> Bounds {
        const EXACT_PASSES: usize = 3;
        const PASSES: usize = 16;
        let mut statements = Vec::new();
        visit(&routine.body, &mut |statement| statements.push(statement));
        let strides = rounds.map(|rounds| (rounds + 1).saturating_mul(statements.len() as i64));
        let mut bounds = Bounds { variables: inputs.to_vec(), columns: columns(routine) };
        bounds.variables.resize(routine.variables as usize, Interval::ZERO);
        // A variable is something in `assigned` plus at most `strides` steps, each in `steps`.
        let mut assigned = bounds.variables.clone();
        let mut steps = vec![Interval::ZERO; assigned.len()];
        for pass in 0..PASSES {
            let mut changed = false;
            for statement in &statements {
                let Some((index, change)) = bounds.change(statement, strides.is_some()) else { continue };
                match change {
                    Change::To(value) => assigned[index] = assigned[index].hull(value),
                    Change::By(step) => steps[index] = steps[index].hull(step),
                }
                let drift = steps[index].binary(Binary::Multiply, Interval::of(strides.unwrap_or(0)));
                let old = bounds.variables[index];
                let mut new = assigned[index].binary(Binary::Add, drift).checked().hull(old);
                if pass >= EXACT_PASSES {
                    new.low = if new.low < old.low { Interval::WORD.low } else { new.low };
                    new.high = if new.high > old.high { Interval::WORD.high } else { new.high };
                }
                changed |= new != old;
                bounds.variables[index] = new;
            }
            if !changed {
                return bounds;
            }
        }
        bounds.variables[inputs.len()..].fill(Interval::WORD);
        bounds
    }

    /// The bounds on an expression whose evaluation has not bailed out.
    pub fn of(&self, expression: &Expression) -> Interval {
        match expression {
            Expression::Constant(constant) => i64::try_from(constant).map_or(Interval::WORD, Interval::of),
            Expression::Variable(variable) => self.variables[variable.0 as usize],
            Expression::Unary(operator, operand) => self.of(operand).unary(*operator).checked(),
            Expression::Binary(operator, a, b) => self.of(a).binary(*operator, self.of(b)).checked(),
            Expression::Select(parts) => self.of(&parts[1]).hull(self.of(&parts[2])),
            Expression::Entry { table, column, .. } => self.columns[table.0 as usize][*column],
            Expression::Find { .. } => Interval::new(-1, 1 << 44),
            Expression::Length(_) => Interval::new(0, 1 << 44),
            Expression::Item(..) => Interval::WORD,
        }
    }

    /// The variable that `statement` itself assigns, and how.
    fn change(&self, statement: &Statement, count_steps: bool) -> Option<(usize, Change)> {
        let (variable, change) = match statement {
            Statement::Set { variable, value: Expression::Binary(operator, a, b), .. }
                if count_steps
                    && matches!(operator, Binary::Add | Binary::Subtract)
                    && **a == Expression::Variable(*variable) =>
            {
                let step = Interval::ZERO.binary(*operator, self.of(b));
                (variable, if step.fits() { Change::By(step) } else { Change::To(Interval::WORD) })
            }
            Statement::Set { variable, value, .. } => (variable, Change::To(self.of(value))),
            Statement::Count { counter, start, stop, step, .. } => {
                let (start, stop, step) = (self.of(start), self.of(stop), self.of(step));
                let low = if step.low >= 0 { start.low } else { start.low.min(stop.low + 1) };
                let high = if step.high <= 0 { start.high } else { start.high.max(stop.high - 1) };
                (counter, Change::To(Interval::new(low, high)))
            }
            Statement::Call { result, .. } => (result, Change::To(Interval::WORD)),
            _ => return None,
        };
        Some((variable.0 as usize, change))
    }
}

enum Change {
    To(Interval),
    By(Interval),
}

fn columns(routine: &Routine) -> Vec<Vec<Interval>> {
    let of_table = |table: &grundy_flat::program::Table| {
        let mut columns = vec![Interval::ZERO; table.width];
        for (index, cell) in table.cells.iter().enumerate() {
            let column = &mut columns[index % table.width];
            *column = column.hull(i64::try_from(cell).map_or(Interval::WORD, Interval::of));
        }
        columns
    };
    routine.tables.iter().map(of_table).collect()
}
