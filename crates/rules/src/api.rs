//! The signatures of the public API. Nothing compiles yet, so no `Program` or `Rules` exists.

use std::rc::Rc;
use std::sync::Arc;

use grundy_core::{Budget, Diagnostic, Game, Int, Options, Source, Stop, Sum};

use crate::builtin::Builtin;
use crate::tree::{BinaryOperator, Comparison, Module, UnaryOperator};
use crate::{Signature, Value};

fn missing<T>() -> Result<T, Stop> {
    Err(Stop::error("the interpreter is not written yet"))
}

#[derive(Clone, Debug)]
pub struct Program(Arc<Source>, Arc<Module>);
impl Program {
    pub fn compile(source: Arc<Source>) -> Result<Program, Stop> {
        missing()
    }
    pub fn source(&self) -> &Arc<Source> {
        &self.0
    }
    pub fn module(&self) -> &Module {
        &self.1
    }
    pub fn docstring(&self) -> Option<&str> {
        self.1.docstring.as_deref()
    }
}
#[derive(Clone, Debug, Default)]
pub struct Setup {
    pub settings: Vec<(String, Value)>,
    pub misere: bool,
}
pub fn read_word(word: &str) -> Result<Value, Stop> {
    missing()
}
pub fn read_integer(word: &str) -> Result<Option<Int>, Stop> {
    Ok(word.parse().ok())
}

#[derive(Clone)]
pub struct Rules(Rc<(Program, Signature)>);
impl Rules {
    pub fn load(program: &Program, setup: &Setup, budget: &Budget) -> Result<Rules, Stop> {
        missing()
    }
    pub fn program(&self) -> &Program {
        &self.0.0
    }
    pub fn parameters(&self) -> Vec<(String, Value)> {
        Vec::new()
    }
    pub fn has_start(&self) -> bool {
        false
    }
    pub fn has_outcome(&self) -> bool {
        false
    }
    pub fn signature(&self, use_start: bool) -> &Signature {
        &self.0.1
    }
    pub fn read(&self, line: &str, use_start: bool, budget: &Budget) -> Result<Sum<Vec<Value>>, Stop> {
        missing()
    }
    pub fn read_words(
        &self,
        words: &[String],
        use_start: bool,
        budget: &Budget,
    ) -> Result<Sum<Vec<Value>>, Stop> {
        missing()
    }
    pub fn begin(&self, arguments: &[Value], use_start: bool, budget: &Budget) -> Result<Sum<Value>, Stop> {
        missing()
    }
    pub fn arguments<'a>(&self, position: &'a Value) -> &'a [Value] {
        std::slice::from_ref(position)
    }
    pub fn position(&self, arguments: &[Value]) -> Value {
        Value::None
    }
    pub fn check_legal(
        &self,
        arguments: &[Value],
        use_start: bool,
        budget: &Budget,
    ) -> Result<Option<Diagnostic>, Stop> {
        missing()
    }
    pub fn write(&self, sum: &Sum<Value>) -> String {
        String::new()
    }
    pub fn write_position(&self, position: &Value) -> String {
        String::new()
    }
    /// Typed arguments, as `read` returns them, back as text.
    pub fn write_typed(&self, sum: &Sum<Vec<Value>>, use_start: bool) -> String {
        String::new()
    }
    pub fn global(&self, index: u32) -> Option<Value> {
        None
    }
    pub fn function(&self, name: &str) -> Option<Value> {
        None
    }
    pub fn call(&self, function: &Value, arguments: &[Value], budget: &Budget) -> Result<Value, Stop> {
        missing()
    }
    pub fn call_with_keywords(
        &self,
        function: &Value,
        arguments: &[Value],
        keywords: &[(&str, Value)],
        budget: &Budget,
    ) -> Result<Value, Stop> {
        missing()
    }
    pub fn call_builtin(
        &self,
        builtin: Builtin,
        arguments: &[Value],
        keywords: &[(&str, Value)],
        budget: &Budget,
    ) -> Result<Value, Stop> {
        missing()
    }
    pub fn call_method(
        &self,
        receiver: &Value,
        method: &str,
        arguments: &[Value],
        keywords: &[(&str, Value)],
        budget: &Budget,
    ) -> Result<Value, Stop> {
        missing()
    }
    pub fn unary(&self, operator: UnaryOperator, operand: &Value, budget: &Budget) -> Result<Value, Stop> {
        missing()
    }
    pub fn binary(
        &self,
        operator: BinaryOperator,
        left: &Value,
        right: &Value,
        budget: &Budget,
    ) -> Result<Value, Stop> {
        missing()
    }
    pub fn compare(
        &self,
        comparison: Comparison,
        left: &Value,
        right: &Value,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        missing()
    }
    pub fn subscript(&self, container: &Value, index: &Value, budget: &Budget) -> Result<Value, Stop> {
        missing()
    }
    /// `container[start:stop:step]`, with `Value::None` for a bound that is left out.
    pub fn slice(&self, container: &Value, bounds: &[Value; 3], budget: &Budget) -> Result<Value, Stop> {
        missing()
    }
    /// Everything that a `for` loop over `iterable` would see. An iterator is used up.
    pub fn collect(&self, iterable: &Value, budget: &Budget) -> Result<Vec<Value>, Stop> {
        missing()
    }
}
impl Game for Rules {
    type Position = Value;
    fn moves(&self, position: &Value, options: &mut Options<'_, Value>) -> Result<(), Stop> {
        missing()
    }
}
