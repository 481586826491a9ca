//! The `grundy` program.

use std::process::ExitCode;

use grundy_cli::Allocator;
use grundy_core::Metered;

#[global_allocator]
static ALLOCATOR: Metered<Allocator> = Metered(Allocator);

fn main() -> ExitCode {
    grundy_cli::main(std::env::args_os()).into()
}
