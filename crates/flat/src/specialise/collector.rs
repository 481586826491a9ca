//! Functions that build their result and do nothing else with it: `result = []`, additions to it, and
//! `return result`. Such a function is a generator in disguise, and is run as one, with no list.

use grundy_rules::Mention;
use grundy_rules::builtin::Builtin;
use grundy_rules::tree::{
    BinaryOperator, Collection, Expression, ExpressionKind, Function, FunctionId, Item, Statement,
    StatementKind, Target, Variable,
};

use super::call::{Activation, Arguments, Frame, Output};
use super::value::{Kind, Producer};
use super::{Flow, Specialiser};

#[derive(Clone, Copy)]
pub(super) struct Collector<'a> {
    variable: Variable,
    kind: Kind,
    /// The index in the function's body of the statement that starts the result.
    start: usize,
    initial: &'a Expression,
    /// The conversion, such as `sorted`, that every `return` applies.
    wrapper: Option<Builtin>,
}

pub(super) enum Addition<'a> {
    One(&'a Expression),
    Many(&'a Expression),
}

impl<'a> Specialiser<'a> {
    /// Runs the statements of a function.
    pub(super) fn whole_body(&mut self, frame: &Frame<'_, 'a>, id: FunctionId) -> Flow<()> {
        let body = &frame.function.body;
        let Some(collector) = Collector::find(frame.function) else { return self.statements(frame, body) };
        self.statements(frame, &body[..collector.start])?;
        if let Output::Moves(demand) = frame.output {
            let demand =
                demand.through(if collector.kind == Kind::Set { Builtin::Set } else { Builtin::List });
            let output = Output::Moves(collector.wrapper.map_or(demand, |wrapper| demand.through(wrapper)));
            return self.collecting_part(&Frame { output, ..*frame }, id);
        }
        // The rest runs on copies of the locals, which a closure that has been made would not share.
        let slots = |count: usize, variable: fn(u32) -> Variable| {
            (0..count as u32).map(move |i| frame.slot(variable(i)))
        };
        let mut cells = Vec::new();
        slots(frame.function.locals.len(), Variable::Local).for_each(|slot| slot.find_cells(&mut cells));
        let locals: Vec<_> = cells.iter().map(|cell| self.read(*cell)).collect();
        let captures: Vec<_> = slots(frame.function.captures.len(), Variable::Captured).collect();
        let activation = Activation { function: id, captures, locals };
        let generator = activation.suspend(Producer::Collector);
        if self.reachable(&generator).iter().any(|cell| cells.contains(cell)) {
            return self.statements(frame, &body[collector.start..]);
        }
        let mut result = self.collect(&generator, collector.kind)?;
        if let Some(wrapper) = collector.wrapper {
            result = self.builtin(wrapper, &Arguments::of([result]))?;
        }
        self.finish(frame, result)
    }

    /// Runs a function from the start of its result, and yields what it adds to that.
    pub(super) fn collecting_part(&mut self, frame: &Frame<'_, 'a>, _: FunctionId) -> Flow<()> {
        let frame = Frame { collector: Collector::find(frame.function), ..*frame };
        let Some(collector) = frame.collector else { return Ok(()) };
        self.yield_many(&frame, collector.initial)?;
        self.statements(&frame, &frame.function.body[collector.start + 1..])
    }
}

impl<'a> Collector<'a> {
    fn find(function: &'a Function) -> Option<Collector<'a>> {
        let (variable @ Variable::Local(index), wrapper) = returned(function.body.last()?)? else {
            return None;
        };
        let local = &function.locals[index as usize];
        if function.is_generator || local.is_captured || (index as usize) < function.parameters.len() {
            return None;
        }
        let start = function.body.iter().position(|statement| uses(statement.mentions(), variable) > 0)?;
        let StatementKind::Assign { targets, value: initial } = &function.body[start].kind else {
            return None;
        };
        let is_sole_target = matches!(targets[..], [Target::Variable(target)] if target == variable);
        let collector = Collector { variable, kind: fresh_kind(initial)?, start, initial, wrapper };
        (is_sole_target
            && uses(initial.mentions(), variable) == 0
            && collector.only_adds(&function.body[start + 1..]))
        .then_some(collector)
    }

    /// What `statement` adds to the result, if that is what it does.
    pub fn addition(&self, statement: &'a Statement) -> Option<Addition<'a>> {
        match &statement.kind {
            StatementKind::Evaluate(Expression {
                kind: ExpressionKind::MethodCall { receiver, method, arguments },
                ..
            }) if matches!(receiver.kind, ExpressionKind::Variable(receiver) if receiver == self.variable) => {
                match (self.kind, &**method) {
                    (Kind::List, "append") | (Kind::Set, "add") => {
                        sole_argument(arguments).map(Addition::One)
                    }
                    (Kind::List, "extend") | (Kind::Set, "update") => {
                        sole_argument(arguments).map(Addition::Many)
                    }
                    _ => None,
                }
            }
            StatementKind::Augment { target: Target::Variable(target), operator, value }
                if *target == self.variable =>
            {
                match (self.kind, operator) {
                    (Kind::List, BinaryOperator::Add) => Some(Addition::Many(value)),
                    (Kind::Set, BinaryOperator::Or) if fresh_kind(value) == Some(Kind::Set) => {
                        Some(Addition::Many(value))
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn only_adds(&self, body: &'a [Statement]) -> bool {
        let uses = |statement: &Statement| uses(statement.mentions(), self.variable);
        body.iter().all(|statement| match statement.kind {
            _ if self.addition(statement).is_some() => uses(statement) == 1,
            StatementKind::Return(_) => returned(statement) == Some((self.variable, self.wrapper)),
            _ => {
                let bodies = bodies(statement);
                uses(statement) == bodies.into_iter().flatten().map(uses).sum()
                    && bodies.iter().all(|body| self.only_adds(body))
            }
        })
    }
}

/// The argument of a call that has one and no more.
pub(super) fn sole_argument(arguments: &grundy_rules::tree::Arguments) -> Option<&Expression> {
    match (&arguments.positional[..], &arguments.keywords[..]) {
        ([Item { value, is_starred: false }], []) => Some(value),
        _ => None,
    }
}

/// The built-in and the argument of a call that only puts the same items in another collection.
pub(super) fn conversion(expression: &Expression) -> Option<(Builtin, &Expression)> {
    use Builtin::{Frozenset, List, Set, Sorted, Tuple};
    let ExpressionKind::Call { callee, arguments } = &expression.kind else { return None };
    let ExpressionKind::Builtin(builtin @ (List | Tuple | Set | Frozenset | Sorted)) = callee.kind else {
        return None;
    };
    Some((builtin, sole_argument(arguments)?))
}

/// The kind of list or set that `expression` is seen to build anew.
pub(super) fn fresh_kind(expression: &Expression) -> Option<Kind> {
    match &expression.kind {
        ExpressionKind::List(_) | ExpressionKind::Comprehension { collection: Collection::List, .. } => {
            Some(Kind::List)
        }
        ExpressionKind::Set(_) | ExpressionKind::Comprehension { collection: Collection::Set, .. } => {
            Some(Kind::Set)
        }
        ExpressionKind::Call { callee, .. } => match callee.kind {
            ExpressionKind::Builtin(Builtin::List | Builtin::Sorted) => Some(Kind::List),
            ExpressionKind::Builtin(Builtin::Set) => Some(Kind::Set),
            _ => None,
        },
        ExpressionKind::Binary(operator, left, right) => fresh_kind(left).filter(|&kind| {
            let joins = if kind == Kind::List { BinaryOperator::Add } else { BinaryOperator::Or };
            *operator == joins && fresh_kind(right) == Some(kind)
        }),
        _ => None,
    }
}

fn returned(statement: &Statement) -> Option<(Variable, Option<Builtin>)> {
    let StatementKind::Return(Some(value)) = &statement.kind else { return None };
    let (wrapper, value) = conversion(value).map_or((None, value), |(wrapper, inner)| (Some(wrapper), inner));
    if let ExpressionKind::Variable(variable) = value.kind { Some((variable, wrapper)) } else { None }
}

fn bodies(statement: &Statement) -> [&[Statement]; 2] {
    match &statement.kind {
        StatementKind::If { then: body, otherwise, .. }
        | StatementKind::For { body, otherwise, .. }
        | StatementKind::While { body, otherwise, .. } => [body, otherwise],
        _ => [&[], &[]],
    }
}

/// How many of `mentions` are of `variable`.
fn uses(mentions: impl Iterator<Item = Mention>, variable: Variable) -> usize {
    mentions.filter(|mention| *mention == Mention::Variable(variable)).count()
}
