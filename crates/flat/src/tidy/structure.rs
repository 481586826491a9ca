//! Turns jumps into nested conditions, and drops the blocks that are then not needed.

use std::mem::{swap, take};

use crate::program::Statement;
use crate::walk::{breaks, edit_bodies, falls_through};

/// How many conditions deep the statements after a jump may be put.
const DEEPEST: usize = 12;

pub(super) fn simplify(body: &mut Vec<Statement>) {
    edit_bodies(body, &mut |body| {
        for statement in take(body) {
            restructure(statement, body);
        }
    });
}

fn restructure(mut statement: Statement, done: &mut Vec<Statement>) {
    match &mut statement {
        Statement::Block { label, body } => {
            drop_final_jumps(body, &Statement::Break(*label), 0);
            if let Some(
                Statement::Count { label: inner, body, .. } | Statement::Loop { label: inner, body, .. },
            ) = body.last_mut()
            {
                replace(body, &Statement::Break(*label), &Statement::Break(*inner));
            }
            if !breaks(body, *label) {
                return done.append(body);
            }
        }
        Statement::Count { label, body, .. } | Statement::Loop { label, body, .. } => {
            drop_final_jumps(body, &Statement::Continue(*label), 0);
        }
        Statement::If { condition, then, otherwise, .. } => {
            if then.is_empty() || falls_through(then) && !falls_through(otherwise) {
                swap(then, otherwise);
                *condition = !condition.clone();
            }
            if !falls_through(then) {
                let mut rest = take(otherwise);
                done.push(statement);
                return done.append(&mut rest);
            }
            if let ([Statement::If { condition: inner, then: nested, otherwise: none, .. }], []) =
                (&mut then[..], &otherwise[..])
                && none.is_empty()
                && !inner.contains(&mut |part| part.is_partial())
                && inner.size() + condition.size() <= 16
            {
                *condition = condition.clone().and(inner.clone());
                *then = take(nested);
            }
        }
        _ => {}
    }
    done.push(statement);
}

/// Removes `jump`, which has the effect of running off the end of `body`, wherever nesting can replace it.
fn drop_final_jumps(body: &mut Vec<Statement>, jump: &Statement, depth: usize) {
    let guard = body.iter().position(
        |statement| matches!(statement, Statement::If { then, otherwise, .. } if otherwise.is_empty() && then.last() == Some(jump)),
    );
    if let Some(index) = guard.filter(|_| depth < DEEPEST) {
        let rest = body.split_off(index + 1);
        if let Some(Statement::If { otherwise, .. }) = body.last_mut() {
            *otherwise = rest;
        }
    }
    body.pop_if(|last| last == jump);
    if let Some(last @ (Statement::If { .. } | Statement::Block { .. })) = body.last_mut() {
        last.bodies_mut().into_iter().for_each(|inner| drop_final_jumps(inner, jump, depth + 1));
    }
}

fn replace(body: &mut Vec<Statement>, old: &Statement, new: &Statement) {
    edit_bodies(body, &mut |body| {
        body.iter_mut().filter(|statement| *statement == old).for_each(|statement| *statement = new.clone());
    });
}
