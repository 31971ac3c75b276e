//! Tests of the command, through its binary. One module a topic, in one binary, since linking is slow.

mod frame;
mod sandbox;
mod trace;
