//! `grundy serve`: the workbench, a page and the routes that it calls.

mod api;
mod connection;
mod gallery;
mod http;
mod page;

use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::time::Duration;

use crate::STACK_BYTES;
use crate::failure::{self, Failure, Status};
use crate::limits::Limits;

/// How many connections are served at once; a browser opens six. The threads are kept for good, because
/// one that ends takes its share of the memory count with it.
const WORKERS: usize = 16;
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
#[command(
    mut_arg("time_limit", |arg| arg.default_value("10").help("Give up on a request after this long; 0 is no limit")),
    mut_arg("memory_limit", |arg| arg.default_value("1G")),
    after_help = "\
Examples:
  grundy serve                              then open the address that it prints
  grundy serve --port 0 --time-limit 60     any free port, and more patience"
)]
pub struct Args {
    /// The port on 127.0.0.1; 0 is any free one. The browser keeps drafts for each port apart
    #[arg(long, value_name = "N", default_value = "4786")]
    port: u16,

    #[command(flatten)]
    limits: Limits,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<Status, Failure> {
    let unusable = |error: io::Error| {
        let (port, cause) = (args.port, failure::plainly(&error));
        Failure::message(format!("cannot listen on port {port}: {cause}; choose another with `--port`"))
    };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, args.port)).map_err(unusable)?;
    let address = listener.local_addr().map_err(unusable)?;
    writeln!(out, "The workbench is at http://{address}/ (Ctrl-C stops it)")?;
    out.flush()?;
    let work = || loop {
        match listener.accept() {
            Ok((stream, _)) => connection::serve(&stream, address.port(), &args.limits),
            // Such as running out of file handles, which passes.
            Err(_) => std::thread::sleep(PAUSE_AFTER_FAILURE),
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..WORKERS {
            if let Err(error) = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work)
            {
                failure::warn(&format!("fewer requests will run at once: {}", failure::plainly(&error)));
                break;
            }
        }
        work()
    })
}
