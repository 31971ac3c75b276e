//! The `likeso` command.

fn main() {}
