//! Tests of the command, through its binary. One module a topic, in one binary, since linking is slow.

mod apply;
mod edit;
mod extract;
mod fill;
mod frame;
mod manual;
mod parquet_files;
mod ranking;
mod sandbox;
mod streaming;
mod text_tables;
mod trace;
mod workbooks;
