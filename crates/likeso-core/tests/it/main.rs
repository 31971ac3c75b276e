//! Tests of the library's public interface. One module a topic, in one binary, since linking is slow.

mod fill_doubt;
mod fill_language;
mod fill_properties;
mod readers;
mod support;
