//! The file that `--plot` names.

use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};
use grundy_picture::Picture;

use crate::failure::{self, Failure};

#[derive(Clone)]
pub struct PlotFile {
    path: PathBuf,
    is_png: bool,
}

impl PlotFile {
    /// Refuses a bad name before any work is done.
    pub fn parser() -> impl TypedValueParser<Value = PlotFile> {
        PathBufValueParser::new().try_map(|path: PathBuf| {
            let is =
                |wanted| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted));
            if !is("png") && !is("svg") {
                return Err("the name must end in .png or .svg".to_owned());
            }
            match path.parent().filter(|folder| !Path::new(".").join(folder).is_dir()) {
                Some(folder) => Err(format!("there is no folder `{}`", folder.display())),
                None => Ok(PlotFile { is_png: is("png"), path }),
            }
        })
    }

    pub fn write(&self, picture: &Picture) -> Result<(), Failure> {
        let contents = if self.is_png { picture.png() } else { picture.svg().into_bytes() };
        std::fs::write(&self.path, contents).map_err(|error| {
            Failure::message(format!("cannot write `{}`: {}", self.path.display(), failure::plainly(&error)))
        })
    }
}
