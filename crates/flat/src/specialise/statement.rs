//! Statements.

use grundy_rules::tree::{
    BinaryOperator, Expression, ExpressionKind, Statement, StatementKind, Subscript, Target, Variable,
};

use super::call::{Frame, Output};
use super::collector::Addition;
use super::flow::survivor;
use super::value::{Kind, Val};
use super::{Flow, Specialiser};
use crate::program::{Failure, Label};

/// The most rounds of a `while` loop over constants that are written out, as a multiple of the limit for `for`.
const WHILE_UNROLL: usize = 4;

/// Where `break` and `continue` go.
#[derive(Clone, Copy)]
pub(super) struct Exits {
    after_loop: Label,
    after_round: Label,
}

impl<'a> Specialiser<'a> {
    pub(super) fn statements(&mut self, frame: &Frame<'_, 'a>, body: &'a [Statement]) -> Flow<()> {
        body.iter().try_for_each(|statement| self.at(statement.span, |this| this.statement(frame, statement)))
    }

    fn statement(&mut self, frame: &Frame<'_, 'a>, statement: &'a Statement) -> Flow<()> {
        match frame.collector.and_then(|collector| collector.addition(statement)) {
            Some(Addition::One(item)) => return self.yield_one(frame, item),
            Some(Addition::Many(items)) => return self.yield_many(frame, items),
            None => {}
        }
        match &statement.kind {
            StatementKind::Evaluate(expression) => self.expression(frame, expression).map(drop),
            StatementKind::Assign { targets, value } => {
                let value = self.expression(frame, value)?;
                targets.iter().try_for_each(|target| self.assign(frame, target, &value))
            }
            StatementKind::Augment { target, operator, value } => {
                self.augment(frame, target, *operator, value)
            }
            StatementKind::Delete { container, subscript } => {
                let container = self.expression(frame, container)?;
                let place = self.place(frame, subscript)?;
                self.replace_items(&container, &place, None)
            }
            StatementKind::If { condition, then, otherwise } => {
                let condition = self.condition(frame, condition)?;
                let arm = |this: &mut Self, body| this.statements(frame, body).map(|()| Val::None);
                self.branch(condition, &|this| arm(this, then), &|this| arm(this, otherwise)).map(drop)
            }
            StatementKind::For { target, iterable, body, otherwise } => {
                let iterable = self.expression(frame, iterable)?;
                self.block(&|this, after_loop| {
                    this.iterate(&iterable, &|this, item| {
                        this.assign(frame, target, &item)?;
                        this.round(frame, body, after_loop)
                    })?;
                    this.statements(frame, otherwise).map(|()| Val::None)
                })
                .map(drop)
            }
            StatementKind::While { condition, body, otherwise } => self
                .block(&|this, after_loop| {
                    this.while_loop(frame, condition, body, after_loop)?;
                    this.statements(frame, otherwise).map(|()| Val::None)
                })
                .map(drop),
            StatementKind::Break | StatementKind::Continue => match (frame.exits, &statement.kind) {
                (Some(exits), StatementKind::Break) => self.jump(exits.after_loop, Val::None),
                (Some(exits), _) => self.jump(exits.after_round, Val::None),
                (None, _) => self.give_up("a jump outside a loop"),
            },
            StatementKind::Return(value) => self.return_from(frame, value.as_ref()),
            StatementKind::Yield(item) => self.yield_one(frame, item),
            StatementKind::YieldFrom(items) => self.yield_many(frame, items),
            StatementKind::Assert { condition, is_legality, .. } => {
                let condition = self.condition(frame, condition)?;
                let why = if *is_legality && frame.is_entry { Failure::Illegal } else { Failure::Error };
                self.when(!condition, &|this| this.fail(why))
            }
        }
    }

    fn round(&mut self, frame: &Frame<'_, 'a>, body: &'a [Statement], after_loop: Label) -> Flow<()> {
        self.block(&|this, after_round| {
            let frame = Frame { exits: Some(Exits { after_loop, after_round }), ..*frame };
            this.statements(&frame, body).map(|()| Val::None)
        })
        .map(drop)
    }

    /// Goes on at the point where `condition` has been found false.
    fn while_loop(
        &mut self,
        frame: &Frame<'_, 'a>,
        condition: &'a Expression,
        body: &'a [Statement],
        after_loop: Label,
    ) -> Flow<()> {
        if !matches!(condition.kind, ExpressionKind::Literal(_)) {
            let checkpoint = self.checkpoint();
            for _ in 0..WHILE_UNROLL * self.unroll {
                match survivor(self.condition(frame, condition))?.and_then(|condition| condition.as_truth()) {
                    Some(true) => self.round(frame, body, after_loop)?,
                    Some(false) => return Ok(()),
                    None => break,
                }
            }
            self.roll_back(&checkpoint);
        }
        self.block(&|this, finished| {
            this.repeat(None, &|this, _| {
                let holds = this.condition(frame, condition)?;
                this.when(!holds, &|this| this.jump(finished, Val::None))?;
                this.round(frame, body, after_loop)
            })
            .map(|()| Val::None)
        })
        .map(drop)
    }

    fn return_from(&mut self, frame: &Frame<'_, 'a>, value: Option<&'a Expression>) -> Flow<()> {
        let result = match (value, frame.output) {
            _ if frame.collector.is_some() => Val::None,
            (Some(value), Output::Moves(demand)) if !frame.function.is_generator => {
                self.stream(frame, value, demand)?;
                Val::tuple([])
            }
            (Some(value), _) => self.expression(frame, value)?,
            (None, _) => Val::None,
        };
        self.finish(frame, result)
    }

    fn yield_one(&mut self, frame: &Frame<'_, 'a>, item: &'a Expression) -> Flow<()> {
        let item = self.expression(frame, item)?;
        self.deliver(frame.output, item)
    }

    pub(super) fn yield_many(&mut self, frame: &Frame<'_, 'a>, items: &'a Expression) -> Flow<()> {
        if let Output::Moves(demand) = frame.output {
            return self.stream(frame, items, demand.required());
        }
        let items = self.expression(frame, items)?;
        self.iterate(&items, &|this, item| this.deliver(frame.output, item))
    }

    pub(super) fn deliver(&mut self, output: Output<'_, 'a>, item: Val) -> Flow<()> {
        match output {
            Output::Items(consumer) => consumer(self, item),
            Output::Moves(demand) => self.yield_move(&item, demand),
            Output::Value | Output::Ending => self.give_up("a `yield` in this function"),
        }
    }

    fn assign(&mut self, frame: &Frame<'_, 'a>, target: &'a Target, value: &Val) -> Flow<()> {
        match target {
            Target::Variable(variable) => self.store_variable(frame, *variable, value.clone()),
            Target::Item { container, subscript } => {
                let container = self.expression(frame, container)?;
                let place = self.place(frame, subscript)?;
                self.replace_items(&container, &place, Some(value))
            }
            Target::Unpack { targets, starred } => {
                let values = self.with_items(value, &|this, items| match *starred {
                    None if items.len() == targets.len() => Ok(Val::tuple(items.to_vec())),
                    Some(star) if items.len() + 1 >= targets.len() => {
                        let (front, rest) = items.split_at(star);
                        let (middle, back) = rest.split_at(items.len() + 1 - targets.len());
                        let middle = this.allocate(Val::items(Kind::List, middle.to_vec()));
                        Ok(Val::tuple([front, &[middle], back].concat()))
                    }
                    _ => this.fail(Failure::Error),
                })?;
                let mut pairs = targets.iter().zip(values.as_row().unwrap_or_default());
                pairs.try_for_each(|(target, value)| self.assign(frame, target, value))
            }
        }
    }

    fn augment(
        &mut self,
        frame: &Frame<'_, 'a>,
        target: &'a Target,
        operator: BinaryOperator,
        operand: &'a Expression,
    ) -> Flow<()> {
        let combine = |this: &mut Self, old: Val| {
            let operand = this.expression(frame, operand)?;
            this.split(&old, &|this, old| match old.kind() {
                Some(Kind::List) if operator == BinaryOperator::Add => {
                    this.extend(old, &operand).map(|()| old.clone())
                }
                Some(Kind::List | Kind::Set) => this.give_up("changing this collection in place"),
                _ => this.binary(operator, old, &operand),
            })
        };
        match target {
            Target::Variable(variable) => {
                let old = self.load_variable(frame, *variable)?;
                let new = combine(self, old)?;
                self.store_variable(frame, *variable, new)
            }
            Target::Item { container, subscript } if matches!(**subscript, Subscript::Index(_)) => {
                let container = self.expression(frame, container)?;
                let place = self.place(frame, subscript)?;
                let old = self.subscript(&container, &place)?;
                let new = combine(self, old)?;
                self.replace_items(&container, &place, Some(&new))
            }
            _ => self.give_up("an augmented assignment to a slice"),
        }
    }

    pub(super) fn load_variable(&mut self, frame: &Frame<'_, 'a>, variable: Variable) -> Flow<Val> {
        let value = match (variable, frame.slot(variable)) {
            (Variable::Global(index), _) => self.global(index)?,
            (_, Val::Variable(cell)) => self.read(cell),
            (_, constant) => constant,
        };
        if !value.alternatives().iter().any(|(_, shape)| matches!(shape, Val::Unbound | Val::Unknown)) {
            return Ok(value);
        }
        self.split(&value, &|this, shape| match shape {
            Val::Unbound => this.fail(Failure::Error),
            _ => Ok(shape.clone()),
        })
    }

    pub(super) fn store_variable(
        &mut self,
        frame: &Frame<'_, 'a>,
        variable: Variable,
        value: Val,
    ) -> Flow<()> {
        let Val::Variable(cell) = frame.slot(variable) else {
            return self.give_up("changing top-level data");
        };
        // Unrolled loops could otherwise double a value's size in each round.
        let mut size = 0;
        value.contains(&mut |_| {
            size += 1;
            size > super::FUEL as usize
        });
        self.spend(size / 4 + if size > 4096 { size } else { 0 })?;
        self.write(cell, value);
        Ok(())
    }
}
