//! Calls `start`, `moves` and `outcome`, and checks what they give.

use grundy_core::{Budget, Diagnostic, Ending, Game, Move, Nat, Options, Player, Span, Stop, Sum};

use super::{Entry, Rules};
use crate::Value;
use crate::fault::{Fault, ILLEGAL, Run, allot, fault};
use crate::position::write_brief;
use crate::value::freeze::freeze;

impl Game for Rules {
    type Position = Value;

    fn moves(&self, position: &Value, options: &mut Options<'_, Value>) -> Result<(), Stop> {
        let entry = self
            .0
            .right_moves
            .as_ref()
            .filter(|_| options.player() == Some(Player::Right))
            .unwrap_or(&self.0.moves);
        let (vm, arguments) = (self.vm(options.budget()), self.arguments(position));
        let explain = |fault, span| self.explain(fault, span, entry, arguments);
        let mut walk =
            vm.call_and_iterate(&entry.function, arguments).map_err(|fault| explain(fault, None))?;
        while let Some(yielded) = walk.next(vm).map_err(|fault| explain(fault, walk.last_yield(vm)))? {
            // The visitor's errors are about other positions, so they pass through as they are.
            match self.to_move(yielded, vm.budget).map_err(|fault| explain(fault, walk.last_yield(vm)))? {
                Move::To(position) => options.add(position)?,
                Move::Split(parts) => options.add_sum(parts)?,
            }
        }
        Ok(())
    }

    fn outcome(&self, position: &Value, budget: &Budget) -> Result<Option<Ending>, Stop> {
        let Some(entry) = &self.0.outcome else { return Ok(None) };
        let arguments = self.arguments(position);
        let ending = self.vm(budget).call(&entry.function, arguments, &[]).and_then(|result| {
            match result.as_ending() {
                Some(Ending::WonBy(_)) if !self.is_partizan() => {
                    Err(fault!("`outcome` returned LEFT or RIGHT, but both players have the same moves")
                        .help("return WIN or LOSS, for the player to move"))
                }
                None if !matches!(result, Value::None) => Err(fault!(
                    "`outcome` returned `{}`",
                    result.brief()
                )
                .help(
                    "return `None` to play on, or WIN, LOSS or DRAW from `grundy`, for the player to move",
                )),
                ending => Ok(ending),
            }
        });
        ending.map_err(|fault| self.explain(fault, None, entry, arguments))
    }

    fn is_misere(&self) -> bool {
        self.0.is_misere
    }

    fn is_partizan(&self) -> bool {
        self.0.right_moves.is_some()
    }
}

impl Rules {
    /// The position that typed `arguments` stand for: what `start` makes of them, or else the arguments.
    pub fn begin(&self, arguments: &[Value], use_start: bool, budget: &Budget) -> Result<Sum<Value>, Stop> {
        let entry = self.entry(use_start);
        entry.signature.check_count(entry.name, arguments.len())?;
        if !(use_start && self.has_start()) {
            return Ok(Sum::of(freeze(self.position(arguments), budget)?));
        }
        let begun = self
            .vm(budget)
            .call(&entry.function, arguments, &[])
            .and_then(|result| self.to_move(result, budget));
        begun.map(Sum::from).map_err(|fault| self.explain(fault, None, entry, arguments))
    }

    /// Why a leading assert rejects `arguments`, if one does. Nothing but those asserts is run. In a partizan
    /// game, a position must pass those of both players.
    pub fn check_legal(
        &self,
        arguments: &[Value],
        use_start: bool,
        budget: &Budget,
    ) -> Result<Option<Diagnostic>, Stop> {
        let right_moves = self.0.right_moves.as_ref().filter(|_| !(use_start && self.has_start()));
        for entry in [self.entry(use_start)].into_iter().chain(right_moves) {
            let Some((guard, closure)) = entry.guard.as_ref().zip(entry.function.as_closure()) else {
                continue;
            };
            if let Err(fault) = self.vm(budget).call_with_code(closure, guard, arguments) {
                return match self.explain(fault, None, entry, arguments) {
                    Stop::Error(diagnostic) if diagnostic.message.starts_with(ILLEGAL) => {
                        Ok(Some(*diagnostic))
                    }
                    stop => Err(stop),
                };
            }
        }
        Ok(None)
    }

    #[inline]
    fn to_move(&self, value: Value, budget: &Budget) -> Run<Move<Value>> {
        let Value::Sum(sum) = &value else { return self.to_position(value, budget).map(Move::To) };
        allot::<(Value, Nat)>(sum.parts().len(), budget)?;
        let mut parts = Sum::new();
        for (part, copies) in sum.parts() {
            parts.push_copies(self.to_position(part.share(), budget)?, copies.clone());
        }
        Ok(Move::Split(parts))
    }

    #[inline]
    fn to_position(&self, value: Value, budget: &Budget) -> Run<Value> {
        let (position, signature) = (freeze(value, budget)?, &self.0.moves.signature);
        if signature.takes_one()
            || matches!(&position, Value::Tuple(arguments) if signature.accepts(arguments.len()))
        {
            return Ok(position);
        }
        Err(self.wrong_shape(&position))
    }

    #[cold]
    fn wrong_shape(&self, position: &Value) -> Fault {
        let Entry { name, signature, .. } = &self.0.moves;
        let size = if signature.accepts(0) && signature.rest.is_some() {
            String::new()
        } else {
            format!(" of {}", signature.arity("value"))
        };
        let fault = fault!(
            "a position of `{name}({signature})` is a tuple{size}, but this gives `{}`",
            position.brief()
        );
        match position {
            Value::Tuple(_) => fault.help("to leave several games side by side, write `Sum(p, q)`"),
            _ if signature.accepts(1) => {
                fault.help(format!("a tuple of one value has a comma: `({},)`", position.brief()))
            }
            _ => fault.help(format!("write a move as `yield {signature}`, with the new values")),
        }
    }

    /// Names the position on which `entry` failed, and gives the fault a place if it has none.
    #[cold]
    fn explain(&self, fault: Fault, span: Option<Span>, entry: &Entry, arguments: &[Value]) -> Stop {
        let position = write_brief(arguments, &entry.signature);
        let note = match entry.name {
            "start" if arguments.is_empty() => "while running `start`".to_owned(),
            "start" => format!("while running `start` on `{position}`"),
            "outcome" => format!("while asking for the outcome of `{position}`"),
            _ => format!("while finding the {} from `{position}`", entry.name.replace('_', " ")),
        };
        self.0.machine.locate(fault, span.unwrap_or(entry.span)).note(note).into()
    }
}
