//! Recovers a program from its execution traces, after SMARTpython (Lau, Domingos and Weld, 2003).
//!
//! ```
//! use likeso_core::trace::{TraceReader, learn};
//!
//! let mut reader = TraceReader::new(&["step", "a", "b"])?;
//! for row in [["1", "17", "40"], ["2", "57", "40"], ["end", "57", "17"]] {
//!     reader.push(|column| row[column])?;
//! }
//! let recovered = learn(&reader.finish()?)?;
//! assert_eq!(recovered.report.rule, "def program(a, b):\n    a = a + b\n    b = a - b\n");
//! # Ok::<(), likeso_core::Error>(())
//! ```

mod describe;
mod doubt;
mod language;
mod learn;
mod report;
mod run;
mod table;
#[cfg(test)]
mod tests;

pub use report::{Open, Rival, TraceReport};
pub use table::{TraceReader, Traces};

/// Learns a Python function that reproduces every trace. It is the report's `rule`.
///
/// Fails with [`NothingFits`](crate::Error::NothingFits), naming the states that conflict, if there is
/// none, and with [`Invalid`](crate::Error::Invalid) if the runs start or end at unlike steps.
pub fn learn(traces: &Traces) -> crate::Result<TraceReport> {
    Ok(report::report(&learn::program(traces)?, traces))
}
