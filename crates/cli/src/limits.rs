//! The flags that bound work, and the progress shown while it lasts.

use std::collections::VecDeque;
use std::io::IsTerminal;
use std::num::NonZeroUsize;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use grundy_core::{Budget, Monitor, Progress, text};
use indicatif::ProgressBar;

/// Work that is over sooner than this shows no progress.
const QUIET_START: Duration = Duration::from_secs(1);
const REDRAW: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct Limits {
    /// Give up on a position, or on a whole table or graph, after this long; 0 is no limit
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = parse_time)]
    time_limit: Duration,

    /// Give up at this much memory, such as 512M or 8G; 0 is no limit
    #[arg(long, value_name = "SIZE", default_value = "4G", value_parser = parse_size)]
    memory_limit: usize,

    /// Use at most this many threads [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

impl Limits {
    /// Runs `work` on a fresh budget, showing its progress if it is slow and somebody is watching.
    pub fn run<T>(&self, work: impl FnOnce(&Budget) -> T) -> T {
        let monitor = Monitor::default();
        let budget = self.budget(&monitor);
        if !std::io::stderr().is_terminal() {
            return work(&budget);
        }
        std::thread::scope(|scope| {
            let (_working, finished) = mpsc::channel();
            scope.spawn(move || show_progress(&monitor, &finished));
            work(&budget)
        })
    }

    /// A budget whose time starts now.
    pub fn budget(&self, monitor: &Monitor) -> Budget {
        let mut budget = Budget::unlimited().with_monitor(monitor).with_threads(self.threads());
        if !self.time_limit.is_zero() {
            budget = budget.with_time(self.time_limit);
        }
        if self.memory_limit != 0 {
            budget = budget.with_memory(self.memory_limit);
        }
        budget
    }

    fn threads(&self) -> usize {
        self.threads.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
    }
}

/// Draws a line on standard error until the sender of `finished` is dropped.
fn show_progress(monitor: &Monitor, finished: &Receiver<()>) {
    let started = Instant::now();
    let is_working = |wait| finished.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
    if !is_working(QUIET_START) {
        return;
    }
    let line = ProgressBar::new_spinner();
    let mut pace = Pace::default();
    while is_working(REDRAW) {
        let (progress, elapsed) = (monitor.progress(), started.elapsed());
        let rate =
            pace.per_second(progress, elapsed).map(|rate| format!(", {} a second", text::thousands(rate)));
        line.set_message(format!(
            "{}{} ({} s)",
            describe(progress),
            rate.unwrap_or_default(),
            elapsed.as_secs()
        ));
        line.tick();
    }
    line.finish_and_clear();
}

/// The reports of the last few seconds of one stage, and when each was seen.
#[derive(Default)]
struct Pace(VecDeque<(Progress, Duration)>);

impl Pace {
    const SPAN: Duration = Duration::from_secs(5);

    fn per_second(&mut self, progress: Progress, now: Duration) -> Option<u128> {
        let is_same_stage =
            |earlier: &Progress| earlier.unit == progress.unit && earlier.done <= progress.done;
        self.0.retain(|(earlier, then)| is_same_stage(earlier) && now - *then <= Pace::SPAN);
        self.0.push_back((progress, now));
        let (first, then) = self.0.front()?;
        (u128::from(progress.done - first.done) * 1000)
            .checked_div((now - *then).as_millis())
            .filter(|&rate| rate > 0)
    }
}

fn describe(progress: Progress) -> String {
    let (done, unit) = (text::thousands(progress.done), progress.unit);
    match progress.total {
        _ if unit.is_empty() => "working".to_owned(),
        Some(total) => format!("{done} of {} {unit}", text::thousands(total)),
        None => format!("{done} {unit}"),
    }
}

/// A non-negative number, and the unit that follows it in lower case.
fn number_and_unit(word: &str) -> Option<(f64, String)> {
    let number = word.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let value: f64 = number.trim().parse().ok()?;
    (value >= 0.0).then(|| (value, word[number.len()..].to_ascii_lowercase()))
}

pub fn parse_time(word: &str) -> Result<Duration, &'static str> {
    let seconds = number_and_unit(word).and_then(|(number, unit)| match unit.as_str() {
        "ms" => Some(number / 1000.0),
        "" | "s" => Some(number),
        "m" | "min" => Some(number * 60.0),
        "h" => Some(number * 3600.0),
        _ => None,
    });
    let seconds = seconds.ok_or("expected a number of seconds, such as 10 or 0.5")?;
    Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}

fn parse_size(word: &str) -> Result<usize, &'static str> {
    let bytes = number_and_unit(word).and_then(|(number, unit)| {
        let prefix = unit.strip_suffix("ib").or(unit.strip_suffix('b')).unwrap_or(&unit);
        let power = ["", "k", "m", "g", "t"].iter().position(|&known| known == prefix)?;
        Some((number * 1024f64.powi(power as i32)).ceil() as usize)
    });
    match bytes {
        None => Err("expected a size, such as 512M or 8G"),
        Some(1..0x10_0000) => Err("that is under a megabyte; give a unit, as in 512M or 8G"),
        Some(bytes) => Ok(bytes),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rate_is_that_of_the_last_seconds_of_a_stage() {
        let (monitor, mut pace) = (Monitor::default(), Pace::default());
        let budget = Budget::unlimited().with_monitor(&monitor);
        let mut rate = |done, seconds| {
            budget.report(done);
            pace.per_second(monitor.progress(), Duration::from_secs(seconds))
        };
        let rates = [rate(0, 0), rate(9000, 3), rate(9300, 6), rate(5, 7)];
        assert_eq!(rates, [None, Some(3000), Some(100), None]);
    }

    #[test]
    fn sizes_and_times_take_the_usual_units() {
        for word in ["1536M", "1.5G", "1.5 GiB", "1536mb", "1610612736"] {
            assert_eq!(parse_size(word), Ok(1536 << 20), "{word}");
        }
        assert_eq!(parse_time("1.5"), Ok(Duration::from_millis(1500)));
        assert_eq!(parse_time("2m"), Ok(Duration::from_secs(120)));
        for word in ["-1", "nan", "inf", "", "5 parsecs"] {
            assert!(parse_time(word).is_err() && parse_size(word).is_err(), "{word}");
        }
        assert!(parse_size("256").is_err());
    }
}
