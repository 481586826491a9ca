//! Laws over the arguments of `start`, which reach boards that are too large to build.

use grundy_core::{Budget, Stop};

use super::features::{conjecture, layout::Level};
use crate::example::Example;
use crate::methods::pattern::Discovery;
use crate::study::Study;

pub(crate) fn discover(study: &mut Study, example: &Example, budget: &Budget) -> Result<Discovery, Stop> {
    if study.uses_start() {
        conjecture(study, example, Level::Typed, &[], budget)
    } else {
        Ok(Discovery::default())
    }
}
