//! Flat programs as text, for tests and for looking at what the specialiser made.

use std::fmt::{self, Display, Formatter};

use crate::program::{Binary, Expression, Part, Routine, Statement, Variable};

impl Display for Routine {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_body(f, &self.body, 0)
    }
}

fn write_body(f: &mut Formatter<'_>, body: &[Statement], depth: usize) -> fmt::Result {
    let indent = "  ".repeat(depth);
    for statement in body {
        writeln!(f, "{indent}{}", heading(statement))?;
        for (index, inner) in statement.bodies().into_iter().enumerate() {
            if index > 0 && !inner.is_empty() {
                writeln!(f, "{indent}else")?;
            }
            write_body(f, inner, depth + 1)?;
        }
    }
    Ok(())
}

fn heading(statement: &Statement) -> String {
    match statement {
        Statement::Set { variable, value, .. } => format!("{variable} = {value}"),
        Statement::If { condition, .. } => format!("if {condition}"),
        Statement::Count { label, counter, start, stop, step, .. } => {
            format!("L{}: for {counter} in range({start}, {stop}, {step})", label.0)
        }
        Statement::Loop { label, .. } => format!("L{}: loop", label.0),
        Statement::Block { label, .. } => format!("L{}: block", label.0),
        Statement::Break(label) => format!("break L{}", label.0),
        Statement::Continue(label) => format!("continue L{}", label.0),
        Statement::Clear(list) => format!("clear list{}", list.0),
        Statement::Push { list, value, .. } => format!("push list{}, {value}", list.0),
        Statement::Fill { list, with, argument, .. } => format!("list{} = {with:?}({argument})", list.0),
        Statement::Call { result, helper, arguments, .. } => {
            format!("{result} = helper{}({})", helper.0, joined(arguments, ", "))
        }
        Statement::AddPart { part, .. } => format!("add {part}"),
        Statement::Yield { parts, .. } => format!("yield {}", joined(parts, " + ")),
        Statement::End(ending) => format!("end {ending:?}"),
        Statement::Fail { why, .. } => format!("fail {why:?}"),
    }
}

fn joined(items: &[impl Display], separator: &str) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(separator)
}

impl Display for Part {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "[{}]", joined(&self.position, ", "))?;
        self.copies.iter().try_for_each(|copies| write!(f, " * {copies}"))
    }
}

impl Display for Variable {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "v{}", self.0)
    }
}

impl Display for Expression {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Expression::Constant(value) => value.fmt(f),
            Expression::Variable(variable) => variable.fmt(f),
            Expression::Unary(operator, operand) => write!(f, "{operator:?}({operand})"),
            Expression::Binary(operator, left, right) => match symbol(*operator) {
                Some(symbol) => write!(f, "({left} {symbol} {right})"),
                None => write!(f, "{operator:?}({left}, {right})"),
            },
            Expression::Select(parts) => write!(f, "({} if {} else {})", parts[1], parts[0], parts[2]),
            Expression::Entry { table, row, column } => write!(f, "table{}[{row}][{column}]", table.0),
            Expression::Find { table, key } => write!(f, "table{}.find({})", table.0, joined(key, ", ")),
            Expression::Length(list) => write!(f, "len(list{})", list.0),
            Expression::Item(list, index) => write!(f, "list{}[{index}]", list.0),
        }
    }
}

fn symbol(operator: Binary) -> Option<&'static str> {
    Some(match operator {
        Binary::Add => "+",
        Binary::Subtract => "-",
        Binary::Multiply => "*",
        Binary::FloorDivide => "//",
        Binary::Modulo => "%",
        Binary::Equal => "==",
        Binary::NotEqual => "!=",
        Binary::Less => "<",
        Binary::LessOrEqual => "<=",
        Binary::And => "and",
        Binary::Or => "or",
        _ => return None,
    })
}
