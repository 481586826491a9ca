//! Reads the expressions of a program's source, and gives each its type.

use grundy_core::{Int, Stop};
use ruff_python_ast::{self as ast, CmpOp, Expr, UnaryOp};
use ruff_text_size::Ranged;

use super::lower::Lowerer;
use super::{Comparison, Expression, Kind, Operator, Type};

impl Lowerer<'_> {
    pub(super) fn node(&mut self, of: Type, kind: Kind) -> Expression {
        self.next_id += 1;
        Expression { id: self.next_id, of, kind }
    }

    /// The expression, converted as Python would convert it.
    pub(super) fn typed(&mut self, code: &Expr, wanted: Type) -> Result<Expression, Stop> {
        let expression = self.expression(code)?;
        self.converted(expression, wanted).ok_or_else(|| self.refusal(code))
    }

    pub(super) fn integers(&mut self, codes: &[Expr]) -> Result<Vec<Expression>, Stop> {
        codes.iter().map(|code| self.typed(code, Type::Int)).collect()
    }

    fn converted(&mut self, expression: Expression, wanted: Type) -> Option<Expression> {
        let kind = match (expression.of, wanted, &expression.kind) {
            (Type::Bool, Type::Int, _) => Kind::OneIf(Box::new(expression)),
            (Type::Int, Type::Bool, Kind::Number(number)) => Kind::Truth(!number.is_zero()),
            (Type::Int, Type::Bool, _) => {
                Kind::Compare(Comparison::Differs, Box::new([expression, self.number(0)]))
            }
            (of, ..) => return fits(of, wanted).then_some(expression),
        };
        Some(self.node(wanted, kind))
    }

    fn number(&mut self, value: impl Into<Int>) -> Expression {
        self.node(Type::Int, Kind::Number(value.into()))
    }

    pub(super) fn negation(&mut self, test: Expression) -> Expression {
        let kind = match test.kind {
            Kind::Not(inner) => return *inner,
            Kind::Truth(truth) => Kind::Truth(!truth),
            Kind::Compare(comparison, sides) => Kind::Compare(comparison.negated(), sides),
            _ => Kind::Not(Box::new(test)),
        };
        self.node(Type::Bool, kind)
    }

    pub(super) fn expression(&mut self, code: &Expr) -> Result<Expression, Stop> {
        let (of, kind) = match code {
            _ if let Some(number) = self.literal(code) => (Type::Int, Kind::Number(number)),
            Expr::BooleanLiteral(truth) => (Type::Bool, Kind::Truth(truth.value)),
            Expr::StringLiteral(text) if let &[letter] = text.value.to_str().as_bytes() => {
                (Type::Int, Kind::Letter(letter.into()))
            }
            Expr::Name(name) if let Some(&of) = self.types.get(name.id.as_str()) => {
                (of, Kind::Variable(self.declare(&name.id, of)))
            }
            Expr::Name(name)
                if let Some((_, value)) =
                    self.module.constants.iter().find(|(own, _)| *own == name.id.as_str()) =>
            {
                (value.of, Kind::Constant(name.id.to_string()))
            }
            Expr::List(list) => (Type::List, Kind::List(self.integers(&list.elts)?)),
            Expr::UnaryOp(unary) if unary.op == UnaryOp::USub => {
                (Type::Int, Kind::Negate(Box::new(self.typed(&unary.operand, Type::Int)?)))
            }
            Expr::UnaryOp(unary) if unary.op == UnaryOp::Not => {
                return self.typed(&unary.operand, Type::Bool).map(|test| self.negation(test));
            }
            Expr::BinOp(binary) => return self.binary(binary.op, &binary.left, &binary.right),
            Expr::BoolOp(junction) => {
                let tests = junction
                    .values
                    .iter()
                    .map(|test| self.typed(test, Type::Bool))
                    .collect::<Result<_, _>>()?;
                return Ok(self.junction(junction.op.is_and(), tests));
            }
            Expr::Compare(chain) => {
                let lefts = std::iter::once(&*chain.left).chain(&chain.comparators);
                let links = lefts.zip(&chain.ops).zip(&chain.comparators);
                let tests = links
                    .map(|((left, &operator), right)| self.compare(operator, left, right))
                    .collect::<Result<_, _>>()?;
                return Ok(self.junction(true, tests));
            }
            Expr::If(choice) => {
                let (test, then) = (self.typed(&choice.test, Type::Bool)?, self.expression(&choice.body)?);
                let of = if then.of == Type::Bool { Type::Int } else { then.of };
                let (then, otherwise) = (
                    self.converted(then, of).ok_or_else(|| self.refusal(code))?,
                    self.typed(&choice.orelse, of)?,
                );
                if then.is_number(1) && otherwise.is_number(0) {
                    (of, Kind::OneIf(Box::new(test)))
                } else {
                    (of, Kind::Select(Box::new([test, then, otherwise])))
                }
            }
            Expr::Subscript(subscript) => return self.subscript(subscript),
            Expr::Call(call) => {
                let (name, receiver) = match &*call.func {
                    Expr::Name(name) => (name.id.as_str(), None),
                    Expr::Attribute(method) => (method.attr.as_str(), Some(&*method.value)),
                    _ => return Err(self.refusal(code)),
                };
                let arguments = receiver
                    .into_iter()
                    .chain(&call.arguments.args)
                    .map(|argument| self.expression(argument));
                let arguments = arguments.collect::<Result<_, _>>()?;
                return self.call(name, arguments, code);
            }
            Expr::ListComp(ast::ExprListComp { elt, generators, .. })
            | Expr::Generator(ast::ExprGenerator { elt, generators, .. })
                if let [source] = &generators[..]
                    && let Expr::Name(name) = &source.target =>
            {
                let (list, outer) = (self.typed(&source.iter, Type::List)?, self.types.clone());
                let variable = self.declare(&name.id, Type::Int);
                let tests =
                    source.ifs.iter().map(|test| self.typed(test, Type::Bool)).collect::<Result<_, _>>()?;
                let parts = [list, self.junction(true, tests), self.typed(elt, Type::Int)?];
                self.types = outer;
                (Type::List, Kind::Map(variable, Box::new(parts)))
            }
            _ => return Err(self.refusal(code)),
        };
        Ok(self.node(of, kind))
    }

    fn literal(&self, code: &Expr) -> Option<Int> {
        match code {
            Expr::NumberLiteral(number) => self.source[number.range()].parse().ok(),
            Expr::UnaryOp(unary) if unary.op == UnaryOp::USub => Some(-self.literal(&unary.operand)?),
            _ => None,
        }
    }

    fn junction(&mut self, is_and: bool, tests: Vec<Expression>) -> Expression {
        let flattened = |test: Expression| match test.kind {
            Kind::And(parts) if is_and => parts,
            Kind::Or(parts) if !is_and => parts,
            Kind::Truth(truth) if truth == is_and => Vec::new(),
            _ => vec![test],
        };
        let mut tests: Vec<Expression> = tests.into_iter().flat_map(flattened).collect();
        match tests.len() {
            0 => self.node(Type::Bool, Kind::Truth(is_and)),
            1 => tests.remove(0),
            _ => self.node(Type::Bool, if is_and { Kind::And(tests) } else { Kind::Or(tests) }),
        }
    }

    pub(super) fn binary(
        &mut self,
        operator: ast::Operator,
        left: &Expr,
        right: &Expr,
    ) -> Result<Expression, Stop> {
        let operands = [self.typed(left, Type::Int)?, self.typed(right, Type::Int)?];
        let operator = match operator {
            ast::Operator::Add if operands[0].is_number(0) => return Ok(operands[1].clone()),
            ast::Operator::Add if operands[1].is_number(0) => return Ok(operands[0].clone()),
            ast::Operator::Mult | ast::Operator::FloorDiv if operands[1].is_number(1) => {
                return Ok(operands[0].clone());
            }
            ast::Operator::Add => Operator::Add,
            ast::Operator::Sub => Operator::Subtract,
            ast::Operator::Mult => Operator::Multiply,
            ast::Operator::FloorDiv => Operator::Divide,
            ast::Operator::Mod => Operator::Modulo,
            ast::Operator::LShift => Operator::ShiftLeft,
            ast::Operator::RShift => Operator::ShiftRight,
            ast::Operator::BitAnd => Operator::And,
            ast::Operator::BitOr => Operator::Or,
            ast::Operator::BitXor => Operator::Xor,
            ast::Operator::Pow => return self.call("power", operands.into(), left),
            _ => return Err(self.refusal(left)),
        };
        Ok(self.node(Type::Int, Kind::Binary(operator, Box::new(operands))))
    }

    fn compare(&mut self, operator: CmpOp, left: &Expr, right: &Expr) -> Result<Expression, Stop> {
        let comparison = match operator {
            CmpOp::Eq => Comparison::Equal,
            CmpOp::NotEq => Comparison::Differs,
            CmpOp::Lt => Comparison::Less,
            CmpOp::LtE => Comparison::AtMost,
            CmpOp::Gt => Comparison::More,
            CmpOp::GtE => Comparison::AtLeast,
            _ => return Err(self.refusal(left)),
        };
        let sides = [self.expression(left)?, self.expression(right)?];
        let is_equality = matches!(operator, CmpOp::Eq | CmpOp::NotEq);
        let sides = match sides.each_ref().map(|side| side.of) {
            [Type::List, _] if is_equality => {
                let same = self.call("same", sides.into(), left)?;
                return Ok(if operator == CmpOp::Eq { same } else { self.negation(same) });
            }
            [Type::Bool, Type::Bool] if is_equality => sides,
            _ => match sides.map(|side| self.converted(side, Type::Int)) {
                [Some(a), Some(b)] => [a, b],
                _ => return Err(self.refusal(left)),
            },
        };
        Ok(self.node(Type::Bool, Kind::Compare(comparison, Box::new(sides))))
    }

    fn subscript(&mut self, code: &ast::ExprSubscript) -> Result<Expression, Stop> {
        let fixed = self.literal(&code.slice).and_then(|index| isize::try_from(index).ok());
        if code.value.as_name_expr().is_some_and(|name| name.id == "TEXTS") {
            let text =
                fixed.and_then(|index| self.texts.get(index as usize)).ok_or_else(|| self.refusal(code))?;
            return Ok(self.node(Type::Text, Kind::Text(text.clone())));
        }
        let mut list = self.typed(&code.value, Type::List)?;
        let slice = match &*code.slice {
            Expr::Slice(slice) => slice,
            _ if fixed == Some(-1) => return self.call("last", vec![list], code),
            index => {
                let index = self.typed(index, Type::Int)?;
                return Ok(self.node(Type::Int, Kind::Item(Box::new([list, index]))));
            }
        };
        let [start, stop, step] = [&slice.lower, &slice.upper, &slice.step]
            .map(|bound| bound.as_deref().and_then(|it| i64::try_from(self.literal(it)?).ok()));
        let (start, step) = match (start, stop, step.unwrap_or(1)) {
            (None, Some(-1), 1) => return self.call("but_last", vec![list], code),
            (None | Some(0..), None, step @ 1..) => (start.unwrap_or(0), step),
            (None | Some(..=-1), None, step @ ..=-1) => {
                list = self.call("reversed", vec![list], code)?;
                (-1 - start.unwrap_or(-1), -step)
            }
            _ => return Err(self.refusal(code)),
        };
        let bounds = [self.number(start), self.number(step)];
        if (start, step) == (0, 1) {
            Ok(list)
        } else {
            self.call("every", [vec![list], bounds.into()].concat(), code)
        }
    }

    fn call(
        &mut self,
        name: &str,
        arguments: Vec<Expression>,
        code: impl Ranged,
    ) -> Result<Expression, Stop> {
        let candidates = [name.to_owned(), format!("{name}_of")];
        let found = candidates.iter().filter_map(|name| self.module.function(name)).find(|function| {
            function.parameters.len() == arguments.len()
                && function
                    .parameters
                    .iter()
                    .zip(&arguments)
                    .all(|((_, wanted), given)| fits(given.of, *wanted))
        });
        let function = found.ok_or_else(|| self.refusal(code))?;
        let (name, result, parameters) =
            (function.name.clone(), function.result, function.parameters.clone());
        let arguments = arguments
            .into_iter()
            .zip(parameters)
            .filter_map(|(given, (_, wanted))| self.converted(given, wanted));
        let call = Kind::Call(name, arguments.collect());
        Ok(self.node(result, call))
    }
}

fn fits(given: Type, wanted: Type) -> bool {
    given == wanted
        || matches!(
            (given, wanted),
            (Type::Bool, Type::Int) | (Type::List, Type::Table) | (Type::Table, Type::List)
        )
}
