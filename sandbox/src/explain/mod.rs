//! Where a call failed and what it logged, learned by running it again on copies that keep a stack. They decide nothing.

mod copies;
pub mod explainer;
pub mod messages;
pub mod source_map;
mod stack_probes;
