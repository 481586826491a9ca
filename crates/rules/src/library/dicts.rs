//! The methods of dicts.

use std::rc::Rc;

use super::{Answer, Arguments, Keywords};
use crate::fault::{Fault, Run, fault};
use crate::method::Method;
use crate::value::{Dict, Mutable, Value};
use crate::vm::Vm;

pub(super) fn call(vm: Vm<'_>, dict: &Rc<Mutable<Dict>>, method: Method, arguments: Arguments<'_>) -> Answer {
    let budget = vm.budget;
    if matches!(
        method,
        Method::Keys | Method::Values | Method::Items | Method::Copy | Method::Clear | Method::Popitem
    ) {
        let [] = arguments.exactly()?;
    }
    Ok(Some(match method {
        Method::Get | Method::Setdefault => {
            let ([key], [default]) = arguments.bind([""], [""])?;
            if let Some(value) = dict.borrow().get(key, budget)? {
                return Ok(Some(value.share()));
            }
            let default = default.map_or(Value::None, Value::share);
            if method == Method::Setdefault {
                dict.change()?.insert(key.share(), default.share(), budget)?;
            }
            default
        }
        Method::Pop => {
            let ([key], [default]) = arguments.bind([""], [""])?;
            let removed = dict.change()?.remove(key, budget)?;
            removed.or_else(|| default.cloned()).ok_or_else(|| no_key(key))?
        }
        Method::Popitem => {
            let (key, value) = dict.change()?.pop().ok_or_else(|| fault!("cannot pop from an empty dict"))?;
            Value::pair(key, value)
        }
        Method::Keys => Value::Keys(Rc::clone(dict)),
        Method::Values => Value::Values(Rc::clone(dict)),
        Method::Items => Value::Entries(Rc::clone(dict)),
        Method::Copy => Value::Dict(Mutable::new(dict.borrow().copy(budget)?)),
        Method::Fromkeys => from_keys(vm, arguments)?,
        Method::Update => {
            update_from(vm, dict, arguments)?;
            Value::None
        }
        Method::Clear => {
            *dict.change()? = Dict::default();
            Value::None
        }
        _ => return Ok(None),
    }))
}

pub(super) fn update_from(vm: Vm<'_>, dict: &Mutable<Dict>, arguments: Arguments<'_>) -> Run<()> {
    let ([], [source]) = Arguments { keywords: &[], ..arguments }.bind([], [""])?;
    update(vm, dict, source, arguments.keywords)
}

/// Adds the entries of a dict or an iterable of pairs, and then `keywords`.
pub(crate) fn update(
    vm: Vm<'_>,
    dict: &Mutable<Dict>,
    source: Option<&Value>,
    keywords: Keywords<'_>,
) -> Run<()> {
    let insert = |key: &Value, value: &Value| dict.change()?.insert(key.share(), value.share(), vm.budget);
    if let Some(source) = source {
        let pairs =
            if let Value::Dict(other) = source { Value::Entries(Rc::clone(other)) } else { source.clone() };
        vm.for_each(&pairs, |pair| match &vm.collect(&pair)?[..] {
            [key, value] => insert(key, value),
            _ => Err(pair.is_not("a key and a value")),
        })?;
    }
    keywords.iter().try_for_each(|(name, value)| insert(&(*name).into(), value))
}

pub(super) fn from_keys(vm: Vm<'_>, arguments: Arguments<'_>) -> Run<Value> {
    let ([keys], [value]) = arguments.bind([""], [""])?;
    let mut dict = Dict::default();
    vm.for_each(keys, |key| dict.insert(key, value.map_or(Value::None, Value::share), vm.budget))?;
    Ok(Value::Dict(Mutable::new(dict)))
}

#[cold]
pub(super) fn no_key(key: &Value) -> Fault {
    fault!("the dict has no key `{}`", key.brief())
}
